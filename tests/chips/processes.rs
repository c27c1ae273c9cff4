//! A server and two clients as real processes, on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::client_server;

/// When this is set, the test is a child process, and runs the example with these lines as arguments.
const ARGUMENTS: &str = "GAMMA_EXAMPLE_ARGUMENTS";
const THIS_TEST: &str = "processes::one_client_is_killed_and_the_other_plays_on";

struct Process {
    child: Child,
    output: Receiver<String>,
    lines: Vec<String>,
}

impl Process {
    fn start(arguments: &[&str]) -> Self {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "--quiet", THIS_TEST])
            .env(ARGUMENTS, arguments.join("\n"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, output)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Self { child, output, lines: Vec::new() }
    }

    /// Waits for a line that begins so, and gives the rest of it.
    #[track_caller]
    fn wait_for(&mut self, start: &str) -> String {
        loop {
            let line = self.output.recv_timeout(Duration::from_secs(60));
            self.lines.push(line.unwrap_or_else(|_| panic!("no `{start}` in {:#?}", self.lines)));
            if let Some(rest) = self.lines.last().unwrap().strip_prefix(start) {
                return rest.to_owned();
            }
        }
    }

    /// The numbers that it has heard from a client.
    fn heard_from(&self, client: u32) -> Vec<u32> {
        let start = format!("client {client} said ");
        self.lines.iter().filter_map(|line| line.strip_prefix(&start)?.parse().ok()).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn one_client_is_killed_and_the_other_plays_on() {
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        return client_server::run(&Vec::from_iter(arguments.lines())).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("session.rec").display().to_string();
    let mut server = Process::start(&["server", "0", &recording]);
    let address = server.wait_for("listening on ");
    let mut victim = Process::start(&["client", &address, "1000"]);
    server.wait_for("client 1 joined");
    let mut survivor = Process::start(&["client", &address, "90"]);

    victim.wait_for("client 2 said 3");
    drop(victim);
    server.wait_for("client 1 left");
    server.wait_for("client 2 said");
    survivor.wait_for("client 2 said 90");
    let ending = server.wait_for("tick ");

    let (all, of_victim) = (Vec::from_iter(1..=90), server.heard_from(1));
    assert_eq!([server.heard_from(2), survivor.heard_from(2)], [all.clone(), all]);
    assert!(of_victim.iter().copied().eq(1..=of_victim.len() as u32));
    assert!(!survivor.heard_from(1).is_empty() && of_victim.ends_with(&survivor.heard_from(1)));
    assert!([server, survivor].iter_mut().all(|it| it.child.wait().unwrap().success()));
    assert_eq!(Process::start(&["replay", &recording]).wait_for("tick "), ending);
}
