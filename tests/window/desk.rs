//! A display of its own for each test, and the game's window on it.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, MapState,
};
use x11rb::rust_connection::RustConnection;

/// Long enough for a busy machine to start a software graphics driver.
const PATIENCE: Duration = Duration::from_secs(90);

/// Asks until there is an answer.
#[track_caller]
pub(crate) fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Says that a test cannot run here. CI must have everything.
pub(crate) fn skip(needed: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI needs {needed}");
    writeln!(std::io::stderr(), "skipped: needs {needed}").unwrap();
}

/// The program, kept from the real display, speakers and home folder.
pub(crate) fn gamma(folder: &Path, arguments: &str) -> Command {
    let mut command = isolated(folder, env!("CARGO_BIN_EXE_gamma").as_ref());
    command.args(arguments.split_whitespace());
    command
}

fn isolated(folder: &Path, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "GAMMA_SAVES", "XDG_DATA_HOME"] {
        command.env_remove(name);
    }
    let no_server = format!("unix:{}", folder.join("no-sound").display());
    command.env("HOME", folder).env("PULSE_SERVER", no_server);
    command
}

/// A process that does not outlive its test.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }

    /// Waits for the program to end, and says whether it ended well.
    pub(crate) fn ends_well(&mut self) -> bool {
        wait_for("the game to end", || self.0.try_wait().unwrap()).success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            self.signal("TERM");
            self.0.wait().unwrap();
        }
    }
}

pub(crate) struct Desk {
    server: RustConnection,
    display: String,
    pub(crate) folder: TempDir,
    _xvfb: Process,
}

impl Desk {
    pub(crate) fn new() -> Option<Self> {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]);
        let xvfb = Command::new("xdotool")
            .arg("version")
            .output()
            .and_then(|_| xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Process));
        let mut xvfb = xvfb.inspect_err(|_| skip("Xvfb and xdotool")).ok()?;
        let number = BufReader::new(xvfb.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        let server = x11rb::connect(Some(&display)).unwrap().0;
        Some(Self { server, display, folder: TempDir::new().unwrap(), _xvfb: xvfb })
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn gamma(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_gamma").as_ref());
        command.args(arguments.split_whitespace());
        command
    }

    /// Any program, on this display.
    pub(crate) fn program(&self, program: &Path) -> Command {
        let mut command = isolated(self.folder.path(), program);
        command.env("DISPLAY", &self.display);
        command
    }

    /// Starts the program, and waits for its first frame, after which its window has a title.
    pub(crate) fn open(&self, command: &mut Command) -> Window<'_> {
        self.open_titled(command, ")")
    }

    /// Starts the program, and waits for a window whose title has this ending.
    pub(crate) fn open_titled(&self, command: &mut Command, ending: &str) -> Window<'_> {
        self.window_of(Process(command.spawn().unwrap()), ending)
    }

    fn window_of(&self, mut process: Process, ending: &str) -> Window<'_> {
        let id = wait_for("a window", || {
            assert_eq!(process.0.try_wait().unwrap(), None, "the game has ended");
            self.windows().find(|&id| self.title(id).ends_with(ending))
        });
        // With no window manager, nothing else gives it the keyboard.
        self.xdotool(&format!("windowfocus --sync {id}"));
        Window { desk: self, id, process }
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        let mut command = Command::new("xdotool");
        let status = command.args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.unwrap().success(), "xdotool {arguments}");
    }

    /// Those of all the windows that are shown, and have one.
    pub(crate) fn titles(&self) -> Vec<String> {
        self.windows().map(|id| self.title(id)).filter(|title| !title.is_empty()).collect()
    }

    fn windows(&self) -> impl Iterator<Item = u32> {
        let tree = self.server.query_tree(self.server.setup().roots[0].root).unwrap().reply();
        tree.unwrap().children.into_iter().filter(|&id| {
            let attributes = self.server.get_window_attributes(id).unwrap().reply();
            attributes.is_ok_and(|it| it.map_state == MapState::VIEWABLE)
        })
    }

    fn title(&self, id: u32) -> String {
        let name = self.server.get_property(false, id, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 99);
        String::from_utf8(name.unwrap().reply().map(|name| name.value).unwrap_or_default()).unwrap()
    }
}

pub(crate) struct Window<'a> {
    desk: &'a Desk,
    pub(crate) id: u32,
    process: Process,
}

impl Window<'_> {
    /// Waits for a window of the same program whose title has this ending.
    pub(crate) fn replaced(self, ending: &str) -> Self {
        self.desk.window_of(self.process, ending)
    }

    pub(crate) fn title(&self) -> String {
        self.desk.title(self.id)
    }

    /// For each colour, the leftmost column of the window in which it is seen.
    pub(crate) fn columns_of<const N: usize>(&self, colors: [u32; N]) -> [Option<i32>; N] {
        let server = &self.desk.server;
        let size = server.get_geometry(self.id).unwrap().reply().unwrap();
        let image =
            server.get_image(ImageFormat::Z_PIXMAP, self.id, 0, 0, size.width, size.height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        // Every eighth row is enough to find anything of a character's size.
        let rows = bytes.as_chunks::<4>().0.chunks(size.width.into()).step_by(8);
        colors.map(|color| {
            let is_it = |pixel: &[u8; 4]| u32::from_le_bytes(*pixel) & 0xff_ffff == color;
            rows.clone().filter_map(|row| row.iter().position(is_it)).min().map(|it| it as i32)
        })
    }

    /// Writes a picture of the window, for people to look at. It needs ImageMagick.
    pub(crate) fn photograph(&self, path: &Path) {
        let mut import = self.desk.program("import".as_ref());
        assert!(
            import.args(["-window", &self.id.to_string()]).arg(path).status().unwrap().success()
        );
    }

    /// As a window manager does when the close button is clicked.
    pub(crate) fn close(&self) {
        let server = &self.desk.server;
        let [protocols, delete] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"]
            .map(|name| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom);
        let event = ClientMessageEvent::new(32, self.id, protocols, [delete, 0, 0, 0, 0]);
        server.send_event(false, self.id, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    pub(crate) fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    pub(crate) fn ends_well(mut self) -> bool {
        self.process.ends_well()
    }
}
