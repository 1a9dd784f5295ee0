//! Plays in a real window under Xvfb, with keys from xdotool. Without those two, and outside CI, it
//! is skipped.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::signals::{Running, names_in};
use crate::support::{Desk, is_installed, skip};

/// An X server of the test's own.
struct Server {
    process: Running,
    display: String,
}

impl Server {
    fn start() -> Option<Server> {
        if !is_installed("Xvfb") || !is_installed("xdotool") {
            skip("`Xvfb` and `xdotool`");
            return None;
        }
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-screen", "0", "1024x768x24"]);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Running(command.spawn().unwrap());
        let number = BufReader::new(process.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Some(Server {
            process,
            display: format!(":{number}"),
        })
    }

    #[track_caller]
    fn run(&self, line: &str) {
        let status = Command::new("timeout")
            .arg("60")
            .args(line.split(' '))
            .env("DISPLAY", &self.display)
            .status();
        assert!(status.unwrap().success(), "{line}");
    }
}

/// A window whose trace is read as it plays.
struct Game {
    process: Running,
    frames: Receiver<String>,
}

impl Game {
    /// Returns once it plays and has the focus. It records to `played`.
    fn start(server: &Server, desk: &Desk, scripts: &str, environment: &[(&str, &str)]) -> Game {
        // A line that is longer than the output's buffer comes at once.
        desk.write(
            "a.sb-text",
            format!("@variable padding = {}\n{scripts}", "x".repeat(70_000)),
        );
        let mut command =
            desk.command("run a.sb-text --record-input played --screenshot end.png --trace -");
        command
            .env("DISPLAY", &server.display)
            .envs(environment.iter().copied());
        let mut process = Running(command.stdout(Stdio::piped()).spawn().unwrap());
        let trace = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, frames) = channel();
        std::thread::spawn(move || {
            trace
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let game = Game { process, frames };
        game.wait_for("frame");
        server
            .run("xdotool search --sync --onlyvisible --name greenflag windowfocus --sync mousemove --window %1 90 90");
        game
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        let frames = std::iter::from_fn(|| self.frames.recv_timeout(Duration::from_secs(60)).ok());
        assert!(
            frames.take(1800).any(|frame| frame.contains(text)),
            "no frame has {text}"
        );
    }

    fn end_with(mut self, signal: &str) -> ExitStatus {
        self.process.signal(signal);
        self.process.ended()
    }
}

/// The events of a recording that are not the mouse's moves, without their frames.
fn events(desk: &Desk) -> Vec<String> {
    let recording = desk.read("played");
    let events = recording
        .lines()
        .skip(1)
        .map(|line| line.split_once(' ').unwrap().1.to_owned());
    events
        .filter(|event| !event.starts_with("mouse-move"))
        .collect()
}

const COUNTER: &str = "when [any v] key pressed\nchange [presses] by 1\n";

#[test]
fn a_recording_is_saved_however_the_window_ends() {
    for ending in ["INT", "TERM", "HUP", "no display"] {
        let Some(mut server) = Server::start() else {
            return;
        };
        let desk = Desk::with(&[]);
        let mut game = Game::start(&server, &desk, COUNTER, &[]);
        server.run("xdotool key a");
        game.wait_for(r#""presses":1"#);
        assert_eq!(names_in(&desk), ["a.sb-text"]);
        if ending == "no display" {
            server.process.signal("TERM");
            server.process.ended();
            assert!(!game.process.ended().success());
        } else {
            assert!(game.end_with(ending).success(), "{ending}");
        }
        assert_eq!(events(&desk)[0], "key-down a", "{ending}");
        assert_eq!(
            names_in(&desk),
            ["a.sb-text", "end.png", "played"],
            "{ending}"
        );
    }
}

#[test]
fn without_vulkan_it_plays_in_opengl_and_without_either_an_old_recording_stays() {
    let Some(server) = Server::start() else {
        return;
    };
    let desk = Desk::with(&[]);
    let no_vulkan = [
        ("VK_ICD_FILENAMES", "nowhere"),
        ("VK_DRIVER_FILES", "nowhere"),
    ];
    let game = Game::start(&server, &desk, COUNTER, &no_vulkan);
    server.run("xdotool key a");
    game.wait_for(r#""presses":1"#);
    assert!(game.end_with("TERM").success());

    let recording = desk.read("played");
    let mut command = desk.command("run a.sb-text --record-input played --frames 1");
    command
        .env("DISPLAY", &server.display)
        .envs(no_vulkan)
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "nowhere");
    let errors = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(errors.contains("needs OpenGL"), "{errors}");
    assert_eq!(desk.read("played"), recording);
}

#[test]
fn a_pointer_that_rests_over_the_window_replaces_no_recording() {
    let Some(server) = Server::start() else {
        return;
    };
    let desk = Desk::with(&[("a.sb-text", COUNTER), ("played", "5 key-down a\n")]);
    server.run("xdotool mousemove 200 200");
    let mut command = desk.command("run a.sb-text --record-input played --frames 15");
    let errors = String::from_utf8(
        command
            .env("DISPLAY", &server.display)
            .output()
            .unwrap()
            .stderr,
    )
    .unwrap();
    assert!(
        errors.contains("the recording that is there is kept"),
        "{errors}"
    );
    assert_eq!(desk.read("played"), "5 key-down a\n");
}

#[test]
fn a_key_is_the_character_that_it_types_and_the_wheel_is_recorded() {
    let Some(server) = Server::start() else {
        return;
    };
    let desk = Desk::with(&[]);
    let game = Game::start(
        &server,
        &desk,
        "when [down arrow v] key pressed\nset [last] to [wheel]\n",
        &[],
    );
    // By X's key codes: 38 is the US `a`, 47 `;`, 21 `=`, 26 `e`, 10 `1`, and 50 is Shift.
    // xdotool's keyboard takes over from the server's at its first key, so that comes before any
    // layout.
    server.run("xdotool key 50");
    server.run("setxkbmap ru");
    server.run("xdotool sleep 1 keydown 38 sleep 0.1");
    server.run("setxkbmap de");
    server.run("xdotool keyup 38 sleep 1 key 47 key 21 key 26 keydown 50 keydown 10 keyup 50 keyup 10 sleep 0.5");
    server.run("xdotool click 4 sleep 0.5 click 5");
    game.wait_for(r#""last":"wheel""#);
    assert!(game.end_with("TERM").success());
    let mut events = events(&desk);
    events.dedup();
    let expected = "key-down ф, key-up ф, key-down ö, key-up ö, key-down é, key-up é, key-down !, key-up !, wheel-up, wheel-down";
    assert_eq!(events.join(", "), expected);
}

#[test]
fn an_answer_can_be_pasted() {
    if !is_installed("xclip") {
        return skip("`xclip`");
    }
    let Some(server) = Server::start() else {
        return;
    };
    let mut xclip = Command::new("xclip");
    xclip
        .args(["-quiet", "-selection", "clipboard"])
        .env("DISPLAY", &server.display);
    let mut xclip = Running(
        xclip
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    xclip
        .0
        .stdin
        .take()
        .unwrap()
        .write_all("Zoë\r\nשלום\r\n".as_bytes())
        .unwrap();
    let desk = Desk::with(&[]);
    let game = Game::start(
        &server,
        &desk,
        "when green flag clicked\nask [Name?] and wait\nset [name] to (answer)\n",
        &[],
    );
    server.run("xdotool key ctrl+v Return");
    game.wait_for(r#""name":"Zoë שלום""#);
}

const PROJECT: &str = "@costume box\n  @rect width=60 height=60 fill=red\n\
    when [right arrow v] key pressed\nchange x by (pick random 1 to 9)\nchange [presses] by 1\n\n\
    when this sprite clicked\nask [Name?] and wait\nset [name] to (answer)\n";

#[test]
fn a_played_session_survives_a_bad_save_and_replays_exactly() {
    let Some(server) = Server::start() else {
        return;
    };
    let xdotool = |arguments: &str| server.run(&format!("xdotool {arguments}"));
    let desk = Desk::with(&[("a.sb-text", PROJECT)]);
    let mut command = desk.command("run a.sb-text --record-input played --trace live");
    let mut player = Running(
        command
            .env("DISPLAY", &server.display)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );

    xdotool(
        "search --sync --onlyvisible --name greenflag windowfocus --sync mousemove --window %1 360 308 sleep 2",
    );
    xdotool("key --delay 150 Right Right");
    desk.write("a.sb-text", "mvoe 10 steps");
    let mut errors = BufReader::new(player.0.stderr.take().unwrap()).lines();
    assert!(errors.any(|line| line.unwrap().contains("no block reads `mvoe 10 steps`")));
    // The message takes room from the stage, whose middle moves up.
    xdotool("key Right mousemove_relative 0 -40 sleep 0.5 click 1 sleep 1 type --delay 100 Ada");
    xdotool("key Return sleep 1 key ctrl+q");
    assert!(player.ended().success());

    let live = desk.read("live");
    assert!(
        live.lines()
            .last()
            .unwrap()
            .contains(r#""presses":3,"name":"Ada""#),
        "{}",
        desk.read("played")
    );
    desk.write("a.sb-text", PROJECT);
    let replay = desk
        .run(&format!(
            "run a.sb-text --headless --input played --frames {} --trace -",
            live.lines().count()
        ))
        .succeeded();
    assert!(replay.out == live);
}
