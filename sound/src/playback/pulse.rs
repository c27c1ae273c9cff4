//! A kira backend that plays through PulseAudio or PipeWire, with no C library.

use std::io::{self, BufReader};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError};

const RATE: u32 = 48_000;
const CHANNELS: u8 = 2;
const FRAME_BYTES: u32 = CHANNELS as u32 * size_of::<f32>() as u32;
/// From an effect's start to the speakers. Less would crackle on a busy machine.
const LATENCY_MS: u32 = 50;
/// How long a server may take to answer before it counts as missing.
const PATIENCE: Duration = Duration::from_secs(3);
const FORMAT: protocol::SampleFormat = if cfg!(target_endian = "little") {
    protocol::SampleFormat::Float32Le
} else {
    protocol::SampleFormat::Float32Be
};

pub(super) struct Pulse {
    socket: UnixStream,
    /// Feeds the server until either side hangs up.
    feeder: Option<JoinHandle<Result<(), ProtocolError>>>,
}

impl Pulse {
    pub(super) fn is_connected(&self) -> bool {
        self.feeder.as_ref().is_some_and(|feeder| !feeder.is_finished())
    }
}

impl Backend for Pulse {
    type Settings = ();
    type Error = ProtocolError;

    fn setup((): (), _: usize) -> Result<(Self, u32), ProtocolError> {
        let paths = socket_paths(|name| std::env::var(name).ok(), is_this_machine);
        let socket = paths.iter().find_map(|path| UnixStream::connect(path).ok());
        let socket = socket.ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        Ok((Self { socket, feeder: None }, RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ProtocolError> {
        self.socket.set_read_timeout(Some(PATIENCE))?;
        let mut server = Server::greet(self.socket.try_clone()?)?;
        let stream = server.ask(Command::CreatePlaybackStream(stream_parameters()))?;
        // A suspended sink asks for nothing, for as long as it likes.
        self.socket.set_read_timeout(None)?;
        let thread = thread::Builder::new().name("mixer".into());
        self.feeder = Some(thread.spawn(move || server.feed(&stream, renderer))?);
        Ok(())
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        _ = self.socket.shutdown(Shutdown::Both);
    }
}

/// Where a local server may be, in the order to try. The `pulseaudio` crate knows only one form of
/// `PULSE_SERVER`, and misreads `PULSE_RUNTIME_PATH`.
fn socket_paths(
    variable: impl Fn(&str) -> Option<String>,
    is_this_machine: fn(&str) -> bool,
) -> Vec<String> {
    // An address is `/PATH`, `unix:PATH` or a remote one. After `{NAME}` it is only for that machine.
    let local = |address: &str| {
        let address = match address.strip_prefix('{') {
            Some(rest) => rest.split_once('}').filter(|(name, _)| is_this_machine(name))?.1,
            None => address,
        };
        address
            .strip_prefix("unix:")
            .or(address.starts_with('/').then_some(address))
            .map(String::from)
    };
    let servers = variable("PULSE_SERVER").unwrap_or_default();
    let named: Vec<_> = servers.split_whitespace().filter_map(local).collect();
    if !named.is_empty() {
        return named;
    }
    let usual = [("PULSE_RUNTIME_PATH", "/native"), ("XDG_RUNTIME_DIR", "/pulse/native")];
    usual.into_iter().filter_map(|(folder, socket)| Some(variable(folder)? + socket)).collect()
}

/// Whether `name` is this machine's id or its host name.
fn is_this_machine(name: &str) -> bool {
    ["/etc/machine-id", "/var/lib/dbus/machine-id", "/proc/sys/kernel/hostname"]
        .iter()
        .any(|file| std::fs::read_to_string(file).is_ok_and(|text| text.trim() == name))
}

fn stream_parameters() -> protocol::PlaybackStreamParams {
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::MediaName, c"Music and effects");
    props.set(protocol::Prop::MediaRole, c"game");
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec { format: FORMAT, channels: CHANNELS, sample_rate: RATE },
        channel_map: protocol::ChannelMap::stereo(),
        buffer_attr: BufferAttr {
            target_length: RATE * LATENCY_MS / 1000 * FRAME_BYTES,
            minimum_request_length: RATE * LATENCY_MS / 5000 * FRAME_BYTES,
            ..BufferAttr::default()
        },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        props,
        ..Default::default()
    }
}

struct Server {
    socket: BufReader<UnixStream>,
    /// The newest version of the protocol that both sides speak.
    version: u16,
}

impl Server {
    fn greet(socket: UnixStream) -> Result<Self, ProtocolError> {
        let version = protocol::MAX_VERSION;
        let mut server = Self { socket: BufReader::new(socket), version };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        // A server that knows its user by the socket still wants a cookie of the right length.
        let cookie = cookie.unwrap_or_else(|| vec![0; 256]);
        let us =
            protocol::AuthParams { version, supports_shm: false, supports_memfd: false, cookie };
        server.version = server.ask::<protocol::AuthReply>(Command::Auth(us))?.version.min(version);

        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"Gamma");
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(props))?;
        Ok(server)
    }

    fn ask<Reply: CommandReply>(&mut self, command: Command) -> Result<Reply, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// Mixes as much as the server asks for, whenever it asks.
    fn feed(
        &mut self,
        stream: &protocol::CreatePlaybackStreamReply,
        mut renderer: Renderer,
    ) -> Result<(), ProtocolError> {
        let (mut wanted, mut block) = (stream.requested_bytes, [0.0_f32; 4096]);
        loop {
            while wanted >= FRAME_BYTES {
                let length = block.len().min((wanted / FRAME_BYTES) as usize * CHANNELS as usize);
                let samples = &mut block[..length];
                renderer.on_start_processing();
                renderer.process(samples, CHANNELS.into());
                let bytes = bytemuck::cast_slice(samples);
                protocol::write_memblock(self.socket.get_mut(), stream.channel, bytes, 0)?;
                wanted -= bytes.len() as u32;
            }
            match self.next_message()? {
                Some(Command::Request(request)) => wanted = wanted.saturating_add(request.length),
                Some(Command::PlaybackStreamKilled(_)) => return Ok(()),
                _ => {}
            }
        }
    }

    /// Takes a whole message off the socket, so that one of an unknown kind is only skipped.
    fn next_message(&mut self) -> Result<Option<Command>, ProtocolError> {
        let length = protocol::read_descriptor(&mut self.socket)?.length;
        let mut message = io::Read::take(&mut self.socket, length.into());
        let command = Command::read_tag_prefixed(&mut message, self.version);
        io::copy(&mut message, &mut io::sink())?;
        Ok(command.ok().map(|(_, command)| command))
    }
}

#[test]
fn a_server_is_looked_for_wherever_the_environment_names_one() {
    let usual = "/run/native /xdg/pulse/native";
    for (servers, expected) in [
        ("unix:/a", "/a"),
        ("/a", "/a"),
        ("{here}unix:/a", "/a"),
        ("{there}unix:/a tcp:there:4713  {here}/b {here unix:c", "/b c"),
        ("there", usual),
        ("", usual),
    ] {
        let variable = |name: &str| match name {
            "PULSE_SERVER" => Some(servers.into()),
            "PULSE_RUNTIME_PATH" => Some("/run".into()),
            _ => Some("/xdg".into()),
        };
        assert_eq!(socket_paths(variable, |name| name == "here").join(" "), expected);
    }
}
