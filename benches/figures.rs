//! Prints the figures of `docs/performance.md`: `cargo bench`, or `cargo bench -- NAME` for those
//! whose names hold that.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use greenflag::internals::compare::{CompiledVariant, Grid, Panel};
use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::{Machine, Playable, Tier};
use greenflag::internals::host::cores::AllCores;
use greenflag::internals::host::disk::LocalDisk;
use greenflag::internals::open;
use greenflag::internals::open::{Options, Wanted};
use greenflag::internals::output::picture;
use greenflag::internals::output::picture::{Painter, Typesetter};
use greenflag::internals::replay::driver::Scenario;
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::replay::timeline::{Moment, Timeline};

fn main() {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let all: [(&str, fn()); 12] = [
        ("programs", programs),
        ("start", start),
        ("painting", painting),
        ("history", history),
        ("grid", grid),
        ("sweep", sweep),
        ("lesson", lesson),
        ("check", check),
        ("diff", diff),
        ("marking", marking),
        ("hints", hints),
        ("explore", explore),
    ];
    all.into_iter()
        .filter(|(name, _)| name.contains(&filter))
        .for_each(|(_, bench)| bench());
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn open(name: &str, purpose: Purpose) -> Playable {
    open::open(&LocalDisk, &path(name), &Options::default(), purpose)
        .unwrap()
        .playable
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The least time of several runs of the whole program.
fn command(runs: usize, arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> Duration {
    let run = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_greenflag"));
        let status = command
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap();
        assert!(status.code().is_some_and(|code| code < 2), "{command:?}");
    };
    (0..runs).map(|_| timed(run)).min().unwrap()
}

fn programs() {
    for (name, frames) in [
        ("mandelbrot", 300),
        ("queens", 300),
        ("words", 300),
        ("waiting", 1_000_000),
    ] {
        let playable = open(
            &format!("benches/programs/{name}.sb-text"),
            Purpose::Running,
        );
        let [interpreted, usual] = [Tier::Interpreter, Tier::WhenHot].map(|tier| {
            let mut machine = Machine::new(playable.clone(), 1);
            machine.tier = tier;
            timed(|| (0..frames).for_each(|_| machine.step(&[]).unwrap()))
        });
        println!("{name}, {frames} frames: {usual:.1?}; interpreted {interpreted:.1?}");
    }
}

fn start() {
    let time = command(
        20,
        &[
            &"run",
            &path("projects/platformer.sb-text"),
            &"--headless",
            &"--frames=1",
        ],
    );
    println!("starting the platformer and running one frame: {time:.1?}");
}

fn painting() {
    let (mut machine, mut painter) = (
        Machine::new(
            open("benches/programs/effects.sb-text", Purpose::Running),
            1,
        ),
        Painter::default(),
    );
    (0..400).for_each(|_| machine.step(&[]).unwrap());
    let mut pixmap = picture::blank([960.0, 720.0]);
    let time = timed(|| {
        for _ in 0..100 {
            machine.step(&[]).unwrap();
            painter.paint(&mut machine, &mut picture::canvas(&mut pixmap));
        }
    });
    println!(
        "{} sprites and clones with effects at 960 x 720: {:.1?} a frame",
        machine.targets().count() - 1,
        time / 100
    );
}

/// The platformer's winning play, over and over.
fn long_play(frames: u64) -> Recording {
    let (once, mut play) = (
        Recording::open(&LocalDisk, &path("tests/play/platformer.input")).unwrap(),
        Recording::default(),
    );
    for frame in 1..=frames {
        once.at(frame % 480)
            .iter()
            .for_each(|event| play.push(frame, event.clone()));
    }
    play
}

fn history() {
    const FRAMES: u64 = 54_000;
    for name in [
        "projects/platformer.sb-text",
        "benches/programs/pen-clones.sb-text",
    ] {
        let mut timeline = Timeline::new(
            open(name, Purpose::Stepping),
            Scenario::new(1, long_play(FRAMES)),
        );
        timeline.seek(Moment::after(FRAMES)).unwrap();
        let jumps = (1..=400).map(|jump| {
            timed(|| {
                timeline
                    .seek(Moment::after(jump * 33_377 % FRAMES))
                    .unwrap()
            })
        });
        let (longest, megabytes) = (jumps.max().unwrap(), timeline.history().bytes() >> 20);
        println!(
            "{name}, {FRAMES} frames: the longest of 400 jumps {longest:.1?}, history {megabytes} MB"
        );
    }
}

fn grid() {
    let contents = open::read(
        &LocalDisk,
        &path("projects/platformer.sb-text"),
        open::Sources::default(),
        Wanted::AllVariants,
    )
    .unwrap();
    let (source, scenario) = (Arc::new(contents.source), Scenario::new(1, long_play(300)));
    let variants = contents.variants.iter().cycle().take(9);
    let compared: Vec<_> = variants
        .map(|variant| CompiledVariant::new(variant.clone(), Arc::clone(&source), None))
        .collect();
    let mut runs: Vec<_> = compared
        .iter()
        .map(|it| {
            (
                Timeline::new(it.playable.clone(), scenario.clone()),
                Painter::default(),
            )
        })
        .collect();
    let (grid, mut typesetter) = (Grid::fitting(9, [1920, 1080], 1.0), Typesetter::default());
    let mut pixmap = picture::blank(grid.size().map(|side| side as f64));
    let time = timed(|| {
        for frame in 1..=300 {
            runs.iter_mut()
                .for_each(|(timeline, _)| timeline.seek(Moment::after(frame)).unwrap());
            let panels = runs.iter_mut().map(|(run, painter)| Panel {
                name: "variant",
                machine: &mut run.machine,
                painter,
                trails: Vec::new(),
            });
            grid.paint(
                &mut panels.collect::<Vec<_>>(),
                &mut picture::canvas(&mut pixmap),
                &mut typesetter,
                &AllCores,
            );
        }
    });
    println!(
        "nine platformers stepped and painted in 1920 x 1080: {:.1?} a frame",
        time / 300
    );
}

fn sweep() {
    let values = |count: u8, step: f64| {
        (1..=count)
            .map(|at| (f64::from(at) * step).to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let [gravity, bounciness] = [
        format!("--vary=gravity={}", values(40, -0.05)),
        format!("--vary=bounciness={}", values(25, 0.04)),
    ];
    let time = command(
        3,
        &[
            &"compare",
            &path("projects/bouncing-ball.sb-text"),
            &"--headless",
            &gravity,
            &bounciness,
        ],
    );
    println!("1,000 variants of the ball for 300 frames: {time:.1?}");
}

/// The example lesson ten times over, each time for two more sprites, on an `.sb3` starter.
fn lesson() {
    const COPIES: usize = 10;
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("pages");
    fs::create_dir(&pages).unwrap();
    let art = r#"<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><circle cx="20" cy="20" r="19"/></svg>"#;
    fs::write(folder.path().join("art.svg"), art).unwrap();
    let mut starter = String::new();
    for copy in 0..COPIES {
        let [basket, apple] = ["Basket", "Apple"].map(|name| format!("{name}{copy}"));
        for sprite in [&basket, &apple] {
            starter += &format!("@sprite {sprite}\n@costume art file=art.svg\n");
        }
        for name in ["1-move.md", "2-fall.md", "3-score.md"] {
            let page = fs::read_to_string(path("projects/catch/pages").join(name)).unwrap();
            let page = page.replace("Basket", &basket).replace("Apple", &apple);
            fs::write(pages.join(format!("{copy}-{name}")), page).unwrap();
        }
    }
    let [text, archive] = ["starter.sb-text", "starter.sb3"].map(|name| folder.path().join(name));
    fs::write(&text, starter).unwrap();
    command(1, &[&"convert", &text, &archive]);
    let time = command(10, &[&"check", &pages, &"--starter", &archive]);
    println!("a lesson of 30 pages, followed and checked: {time:.1?}");
}

fn check() {
    let (folder, text) = (
        tempfile::tempdir().unwrap(),
        fs::read_to_string(path("templates/starter.sb-text")).unwrap(),
    );
    let scripts = text
        .split("@variant")
        .next()
        .unwrap()
        .split_once("@script fall")
        .unwrap()
        .1;
    let lines: Vec<_> = scripts
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with(['@', '/']))
        .collect();
    for (count, between) in [
        (100_000, "\n"),
        (1_000_000, "\n"),
        (10_000, " "),
        (100_000, " "),
    ] {
        let file = folder.path().join("long.sb-text");
        fs::write(
            &file,
            lines
                .iter()
                .cycle()
                .take(count)
                .copied()
                .collect::<Vec<_>>()
                .join(between),
        )
        .unwrap();
        println!(
            "checking {count} blocks {}: {:.1?}",
            if between == " " {
                "on one line"
            } else {
                "on their own lines"
            },
            command(2, &[&"check", &file])
        );
    }
}

/// One side has other names, its scripts in the other order, and a changed number in every tenth.
fn diff() {
    let folder = tempfile::tempdir().unwrap();
    let script = |number: usize, word: &str, steps: usize| {
        let body = format!(
            "if <({word}) > ({number})> then\nchange [{word} v] by (1)\nmove ({steps}) steps\nend\n"
        );
        format!("when I receive [{word} {number} v]\n{}\n", body.repeat(10))
    };
    let old: String = (0..1000).map(|number| script(number, "score", 1)).collect();
    let changed = |number: usize| script(number, "Punkte", if number % 10 == 9 { 2 } else { 1 });
    let new: String = (0..1000).rev().map(changed).collect();
    let [old_file, new_file] = ["old.sb-text", "new.sb-text"].map(|name| folder.path().join(name));
    fs::write(&old_file, old).unwrap();
    fs::write(&new_file, new).unwrap();
    let time = command(3, &[&"diff", &old_file, &new_file, &"--ignore=names"]);
    println!("the diff of 1,000 renamed and reordered scripts, 51,000 blocks a side: {time:.1?}");
}

/// `PROJECTS` names a folder of .sb3 files to mark instead of the examples.
fn marking() {
    let folder = tempfile::tempdir().unwrap();
    let originals =
        fs::read_dir(std::env::var_os("PROJECTS").map_or(path("projects"), PathBuf::from))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file());
    let as_sb3 = |original: PathBuf| match original
        .extension()
        .is_some_and(|extension| extension == "sb3")
    {
        true => fs::read(original).unwrap(),
        false => greenflag::internals::output::export::as_sb3(&open(
            original.to_str().unwrap(),
            Purpose::Running,
        ))
        .unwrap(),
    };
    let projects: Vec<_> = originals
        .filter(|original| open::is_project(original))
        .map(as_sb3)
        .collect();
    for (number, bytes) in projects.iter().cycle().take(1000).enumerate() {
        fs::write(folder.path().join(format!("{number}.sb3")), bytes).unwrap();
    }
    let tests = folder.path().join("tests.sb-text");
    fs::write(
        &tests,
        "@test t\nhold [right arrow v]\nrepeat 10\npress [space v]\nexpect <(timer) < (99)> for 30 frames\nend",
    )
    .unwrap();
    println!(
        "marking 1,000 copies of {} projects for 300 frames: {:.1?}",
        projects.len(),
        command(1, &[&"test", &tests, &"--project", &folder.path()])
    );
}

/// A game of catching an apple, with the slips that the digits of `slips` in base 4 pick. Digit 0 is
/// right, and so is one more of each four, which is only another way to write it.
fn catching_game(slips: usize) -> String {
    let pick = |place: u32, ways: [&'static str; 4]| ways[slips / 4_usize.pow(place) % 4];
    let key = pick(0, ["right arrow", "any", "left arrow", "space"]);
    let step = pick(
        1,
        [
            "change x by (8)",
            "move (10) steps",
            "change y by (8)",
            "change x by (-8)",
        ],
    );
    let repeat = pick(
        2,
        [
            "forever",
            "repeat (500)",
            "repeat (10)",
            "if <(1) = (1)> then",
        ],
    );
    let touch = pick(
        3,
        [
            "<touching (Bowl v)?>",
            "<(distance to (Bowl v)) < (30)>",
            "<>",
            "<touching (mouse-pointer v)?>",
        ],
    );
    let count = pick(
        4,
        [
            "change [score v] by (1)",
            "set [score v] to ((score) + (1))",
            "change [score v] by (-1)",
            "say [score]",
        ],
    );
    format!(
        "@variable score = 0
@sprite Bowl
@costume bowl
@rect width=80 height=20 fill=blue
when green flag clicked
go to x: (0) y: (-140)
forever
  if <key [{key} v] pressed?> then
    {step}
  end
end

@sprite Apple
@costume apple
@circle radius=12 fill=red
when green flag clicked
set [score v] to (0)
go to x: (0) y: (170)
{repeat}
  change y by (-5)
  if {touch} then
    {count}
    go to x: (0) y: (170)
  end
end
"
    )
}

/// Nearly all of these projects fail a test, and no two are alike.
fn hints() {
    const TESTS: &str = "@test the bowl moves sprite=Bowl
hold [right arrow v] for (10) frames
expect <(x position) > (40)>
@test the apple falls sprite=Apple
expect <(y position) < (0)> within (60) frames
@test catches count points=2
expect <(score) > (2)> within (300) frames
";
    let folder = tempfile::tempdir().unwrap();
    let [class, tests, model, page] = ["class", "tests.sb-text", "model.sb-text", "marks.html"]
        .map(|name| folder.path().join(name));
    fs::create_dir(&class).unwrap();
    fs::write(&tests, TESTS).unwrap();
    fs::write(&model, catching_game(0)).unwrap();
    for slips in 0..1000 {
        let loaded = open::open_text(&catching_game(slips), Purpose::Running).unwrap();
        let bytes = greenflag::internals::output::export::as_sb3(&loaded.playable).unwrap();
        fs::write(class.join(format!("{slips}.sb3")), bytes).unwrap();
    }
    let plainly = command(1, &[&"test", &tests, &"--project", &class]);
    let with_hints = command(
        1,
        &[
            &"test",
            &tests,
            &"--project",
            &class,
            &"--model",
            &model,
            &"--html",
            &page,
        ],
    );
    println!(
        "marking 1,000 generated projects with 3 tests: {plainly:.1?}; with a model solution and a page of {} MB: {with_hints:.1?}",
        fs::metadata(&page).unwrap().len() >> 20
    );
}

/// Each time has the search, the shortening of its play and the saving in it.
fn explore() {
    const SEEDS: usize = 9;
    let folder = tempfile::tempdir().unwrap();
    for (name, goal) in [
        ("platformer", "<(coins) = (8)>"),
        ("wall-sensors", "<(電池) = (6)>"),
        ("tile-map", "<(speech of [Hero v]) contains [all 5 gems]?>"),
    ] {
        let project = path(&format!("projects/{name}.sb-text"));
        let win = |seed: usize| {
            let plays = folder.path().join(format!("{name}-{seed}"));
            let seed = seed.to_string();
            let time = command(
                1,
                &[
                    &"explore",
                    &project,
                    &"--until",
                    &goal,
                    &"--seconds=60",
                    &"--seed",
                    &seed,
                    &"--save",
                    &plays,
                ],
            );
            assert!(
                plays.join("goal.input").exists(),
                "{name} is not won with seed {seed}"
            );
            time
        };
        let mut times: Vec<_> = (1..=SEEDS).map(win).collect();
        times.sort();
        println!(
            "explore: {name} is won in {:.2?}, at worst in {:.2?}",
            times[SEEDS / 2],
            times[SEEDS - 1]
        );
    }
}
