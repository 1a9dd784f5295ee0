//! Commands that are told to end while they write.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use crate::support::Desk;

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, name: &str) {
        let line = format!("kill -s {name} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &line])
                .status()
                .unwrap()
                .success()
        );
    }

    #[track_caller]
    pub fn ended(&mut self) -> ExitStatus {
        for _ in 0..1200 {
            if let Some(status) = self.0.try_wait().unwrap() {
                return status;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("it does not end");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn names_in(desk: &Desk) -> Vec<String> {
    let entries = fs::read_dir(desk.path("")).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A run without end, once it is under way. It waits whenever the pipe of its output is full.
fn endless_run(desk: &Desk) -> Running {
    desk.write(
        "a.sb-text",
        "when green flag clicked\nforever\nchange [n] by 1\nsay (n)\nend\n",
    );
    desk.run("run a.sb-text --headless --frames 1 --screenshot end.png")
        .succeeded();
    let mut command =
        desk.command("run a.sb-text --headless --frames 9999999999 --screenshot end.png");
    let mut run = Running(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    BufReader::new(run.0.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    run
}

#[test]
fn a_headless_run_saves_what_it_has_and_says_why_it_ended() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let desk = Desk::with(&[]);
        let mut run = endless_run(&desk);
        let old = fs::read(desk.path("end.png")).unwrap();
        run.signal(signal);
        std::io::copy(run.0.stdout.as_mut().unwrap(), &mut std::io::sink()).unwrap();
        assert_eq!(run.ended().code(), Some(status));
        let new = fs::read(desk.path("end.png")).unwrap();
        assert!(new.starts_with(b"\x89PNG") && new != old);
        assert_eq!(names_in(&desk), ["a.sb-text", "end.png"]);
    }
}

#[test]
fn a_run_that_is_killed_leaves_the_old_file_and_no_other() {
    let desk = Desk::with(&[]);
    let mut run = endless_run(&desk);
    let old = fs::read(desk.path("end.png")).unwrap();
    run.signal("KILL");
    run.ended();
    assert_eq!(fs::read(desk.path("end.png")).unwrap(), old);
    assert_eq!(names_in(&desk), ["a.sb-text", "end.png"]);
}

#[test]
fn a_debugger_that_waits_for_a_command_ends_on_kill() {
    let desk = Desk::with(&[("a.sb-text", "when green flag clicked\nmove 10 steps\n")]);
    let mut command = desk.command("debug a.sb-text --terminal");
    let mut debugger = Running(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    debugger
        .0
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"help\n")
        .unwrap();
    BufReader::new(debugger.0.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    debugger.signal("TERM");
    assert_eq!(debugger.ended().signal(), Some(15));
}
