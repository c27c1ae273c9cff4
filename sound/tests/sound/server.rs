//! A real PulseAudio server that belongs to one test, and an ear on its null sink.

use std::f32::consts::TAU;
use std::io::Read;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const RATE: usize = 48_000;
/// Set in the process that runs a test for its parent.
const INSIDE: &str = "GAMMA_SOUND_TEST";

/// Runs the calling test again in a process whose only sound server is one that it starts.
pub(crate) fn in_isolation(test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let is_installed = |program| Command::new(program).arg("--version").output().is_ok();
    if !["pulseaudio", "parec"].into_iter().all(is_installed) {
        assert!(env::var_os("CI").is_none(), "CI needs pulseaudio and pulseaudio-utils");
        return writeln!(std::io::stderr(), "skipped: pulseaudio and parec are not installed")
            .unwrap();
    }
    let home = tempfile::tempdir().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env_clear()
        .envs(env::var_os("PATH").map(|path| ("PATH", path)))
        .envs([INSIDE, "HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())))
        .env("PULSE_SERVER", format!("unix:{}/socket", home.path().display()))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

pub(crate) fn socket() -> PathBuf {
    PathBuf::from(env::var_os(INSIDE).unwrap()).join("socket")
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(crate) struct Server {
    recorder: Process,
    _daemon: Process,
}

impl Server {
    pub(crate) fn start() -> Self {
        let daemon = Command::new("pulseaudio")
            .args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"])
            .args(["--realtime=no", "--high-priority=no", "--disable-shm"])
            .arg(format!("--load=module-null-sink sink_name=null rate={RATE} norewinds=1"))
            .arg(format!("--load=module-native-protocol-unix socket={}", socket().display()))
            .stderr(Stdio::null())
            .spawn();
        let (daemon, began) = (Process(daemon.unwrap()), Instant::now());
        while std::os::unix::net::UnixStream::connect(socket()).is_err() {
            assert!(began.elapsed() < Duration::from_secs(30), "pulseaudio did not start");
            thread::sleep(Duration::from_millis(20));
        }
        let recorder = Command::new("parec")
            .args(["--device=null.monitor", "--format=float32le", "--channels=1"])
            .args([&format!("--rate={RATE}"), "--latency-msec=20"])
            .stdout(Stdio::piped())
            .spawn();
        Self { recorder: Process(recorder.unwrap()), _daemon: daemon }
    }

    /// Listens until, for a tenth of a second, each pitch in hertz has its amplitude and nothing
    /// else sounds. `each_time` is called before every such stretch.
    pub(crate) fn hear_while(&mut self, tones: &[(f32, f32)], mut each_time: impl FnMut(u32)) {
        let mut last = Vec::new();
        let power: f32 = tones.iter().map(|tone| tone.1 * tone.1 / 2.0).sum();
        for stretch in 0..200 {
            each_time(stretch);
            let samples = self.record();
            let total = samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32;
            last = tones.iter().map(|&(hertz, _)| (hertz, amplitude(&samples, hertz))).collect();
            let is_close = |heard: f32, wanted: f32| (heard - wanted).abs() <= wanted * 0.05;
            if is_close(total, power) && last.iter().zip(tones).all(|(a, b)| is_close(a.1, b.1)) {
                return;
            }
        }
        panic!("never heard {tones:?}; the last was {last:?}");
    }

    pub(crate) fn hear(&mut self, tones: &[(f32, f32)]) {
        self.hear_while(tones, |_| {});
    }

    fn record(&mut self) -> Vec<f32> {
        let mut bytes = vec![0; RATE / 10 * size_of::<f32>()];
        self.recorder.0.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }
}

/// One term of the Fourier transform.
fn amplitude(samples: &[f32], hertz: f32) -> f32 {
    let (mut real, mut imaginary) = (0.0_f32, 0.0);
    for (index, sample) in samples.iter().enumerate() {
        let (sin, cos) = (TAU * hertz * index as f32 / RATE as f32).sin_cos();
        (real, imaginary) = (real + sample * cos, imaginary + sample * sin);
    }
    2.0 * real.hypot(imaginary) / samples.len() as f32
}
