//! Plays in a real window under Xvfb, with keys from xdotool. Without those two, and outside CI, it is skipped.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::Desk;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn first_line(child: &mut Child) -> String {
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap()
}

const PROJECT: &str = "@costume box\n  @rect width=60 height=60 fill=red\n\
    when [right arrow v] key pressed\nchange x by (pick random 1 to 9)\nchange [presses] by 1\n\n\
    when this sprite clicked\nask [Name?] and wait\nset [name] to (answer)\n";

#[test]
fn a_played_session_survives_a_bad_save_and_replays_exactly() {
    let server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-screen", "0", "1024x768x24"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let (Ok(mut server), Ok(_)) = (server.map(Running), Command::new("xdotool").arg("version").output()) else {
        return assert!(std::env::var_os("CI").is_none(), "CI must have Xvfb and xdotool");
    };
    let display = format!(":{}", first_line(&mut server.0));
    let xdotool = |arguments: &str| {
        assert!(
            Command::new("timeout")
                .args(["60", "xdotool"])
                .args(arguments.split(' '))
                .env("DISPLAY", &display)
                .status()
                .unwrap()
                .success()
        )
    };
    let desk = Desk::with(&[("a.sb-text", PROJECT)]);
    let mut command = desk.command("run a.sb-text --record-input played --trace live");
    let mut player =
        Running(command.env("DISPLAY", &display).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());

    xdotool("search --sync --onlyvisible --name greenflag windowfocus --sync mousemove --window %1 360 308 sleep 2");
    xdotool("key --delay 150 Right Right");
    desk.write("a.sb-text", "mvoe 10 steps");
    let mut errors = BufReader::new(player.0.stderr.take().unwrap()).lines();
    assert!(errors.any(|line| line.unwrap().contains("no block reads `mvoe 10 steps`")));
    // The message takes room from the stage, whose middle moves up.
    xdotool("key Right mousemove_relative 0 -40 sleep 0.5 click 1 sleep 1 type --delay 100 Ada");
    xdotool("key Return sleep 1 key ctrl+q");
    let closed = (0..600).find_map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        player.0.try_wait().unwrap()
    });
    assert!(closed.is_some_and(|status| status.success()));

    let live = desk.read("live");
    assert!(live.lines().last().unwrap().contains(r#""presses":3,"name":"Ada""#), "{}", desk.read("played"));
    desk.write("a.sb-text", PROJECT);
    let replay = desk
        .run(&format!("run a.sb-text --headless --input played --frames {} --trace -", live.lines().count()))
        .succeeded();
    assert!(replay.out == live);
}
