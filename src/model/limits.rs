//! greenflag's own limits, all far above what real projects need. `docs/limits.md` lists them.

/// Bytes in a project, input or asset file, and in one unpacked entry of an `.sb3`.
pub const FILE_BYTES: u64 = 256 << 20;
/// Bytes in a line of a text file.
pub const LINE_BYTES: usize = 32 << 20;
/// Bytes in a project's text, with the pages that it takes scripts from.
pub const TEXT_BYTES: usize = 64 << 20;
/// Bytes in a page that is not HTML. Markdown's parser takes many times that.
pub const PAGE_BYTES: usize = 16 << 20;
/// Pages in a lesson that is followed.
pub const LESSON_PAGES: usize = 1000;
/// Pieces in such a lesson, and lines of blocks in them. Each may be held against each.
pub const LESSON_PIECES: usize = 2000;
pub const LESSON_LINES: usize = 20_000;
/// Lines in one script that a page prints.
pub const LESSON_SCRIPT_LINES: usize = 2000;
/// Lines in all the versions that its scripts go through.
pub const LESSON_VERSION_LINES: usize = 500_000;
/// Floors, walls and sensed colours that are drawn for a lesson. Any more are left out.
pub const LESSON_SCENERY: usize = 32;
/// Lines in a project's text or a page.
pub const LINES: usize = 1_000_000;
/// Words, numbers and brackets in one line of a script, and attributes in a declaration.
pub const LINE_WORDS: usize = 100_000;
/// Words, slots, attributes, list items and grid cells in a project's text.
pub const WORDS: usize = 4_000_000;
/// Blocks in a project's text.
pub const BLOCKS: usize = 1_000_000;
/// Shapes in a project's text. Each run of one colour in a row of `@pixels` is one.
pub const SHAPES: usize = 1_000_000;
/// Sprites in a project's text.
pub const SPRITES: usize = 10_000;
/// Bytes in all the pictures, sounds and lists that a project's text names.
pub const NAMED_BYTES: usize = 512 << 20;
/// Bytes in all the unpacked entries of an `.sb3`.
pub const UNPACKED_BYTES: u64 = 512 << 20;
/// Bytes in the `project.json` of an `.sb3`.
pub const JSON_BYTES: usize = 128 << 20;
/// Values and keys in a `project.json`.
pub const JSON_VALUES: usize = 24_000_000;
/// Blocks in an `.sb3`.
pub const ARCHIVE_BLOCKS: usize = 500_000;
/// Bytes in the variables, lists and inputs of an `.sb3`, once it is read.
pub const ARCHIVE_DATA_BYTES: usize = 384 << 20;
/// Files in an `.sb3`.
pub const ARCHIVE_ENTRIES: usize = 100_000;
/// Blocks or brackets inside one another.
pub const NESTING: usize = 1000;
/// Pixels along a side of a costume, at resolution 2.
pub const COSTUME_SIDE: u32 = 8192;
/// Bytes in the layers, tiles and bitmaps that drawing one SVG holds at once.
pub const SVG_BYTES: u64 = 384 << 20;
/// The work of drawing one SVG at one size, in units of about a pixel painted.
pub const SVG_EFFORT: u64 = 4_000_000_000;
/// Segments and dashes in one stroked path of an SVG.
pub const SVG_STROKE_SEGMENTS: usize = 100_000;
/// Bytes in an SVG's file.
pub const SVG_FILE_BYTES: usize = 32 << 20;
/// Elements in an SVG.
pub const SVG_ELEMENTS: usize = 250_000;
/// An SVG's elements inside one another, also by way of references.
pub const SVG_NESTING: usize = 256;
/// About the bytes that an SVG takes with its references spelt out.
pub const SVG_EXPANDED_BYTES: usize = 192 << 20;
/// Bytes in the costumes' pixels that stay for good, in all runs together.
pub const RESIDENT_BYTES: usize = 128 << 20;
/// Bytes in the further pixels and parsed SVGs that were used last. The largest costume fits, with
/// room for others.
pub const SHELF_BYTES: usize = 320 << 20;
/// Custom blocks that one script is inside at once.
pub const CALL_DEPTH: usize = 2_000_000;
/// UTF-16 units in one text.
pub const TEXT_UNITS: usize = 1 << 26;
/// Bytes in the snapshots that a debugger keeps. Past it they are spaced more widely.
pub const HISTORY_BYTES: usize = 220 << 20;
/// Variants that `@vary` makes of one.
pub const VARIANTS: usize = 10_000;
/// Scripts that are running, or have run, in one pass.
pub const THREADS: usize = 200_000;
/// Steps from its costume's centre that a shape may reach.
pub const SHAPE_STEPS: f64 = 100_000.0;
/// Bytes in the variables, lists and call stacks of one run.
pub const RUN_BYTES: usize = 512 << 20;
/// The work of one frame, in the units of `Machine::work`.
pub const FRAME_EFFORT: u64 = 2_000_000_000;
/// Variants in one window, picture or page.
pub const SHOWN_VARIANTS: usize = 36;
/// Blocks in one picture of scripts.
pub const DRAWN_BLOCKS: usize = 20_000;
/// Pixels along a side of such a picture as a PNG, and in all of it.
pub const DRAWN_SIDE: f64 = 16_384.0;
pub const DRAWN_PIXELS: f64 = 50_000_000.0;
/// Bytes in all the files of a published lesson.
pub const SITE_BYTES: usize = 1 << 30;
/// Frames in a comparison's page.
pub const PAGE_FRAMES: u64 = 9000;
/// The work of all the runs that look for the cause of one difference.
pub const CAUSE_WORK: u64 = 500_000_000;
/// Blocks of a run through which the way from a cause is followed, in all and in one frame.
pub const WAY_BLOCKS: u64 = 1_000_000;
pub const WAY_BLOCKS_IN_A_FRAME: usize = 100_000;
/// The work of one run of a test, unless it asks for more.
pub const TEST_WORK: u64 = 4_000_000_000;
/// The work of all the runs that look for the repair of one failure.
pub const REPAIR_WORK: u64 = 300_000_000;
/// Bytes of memory for all the runs that `test` has going at once, and for one that it runs alone.
pub const TESTING_BYTES: usize = 1536 << 20;
pub const LONE_TESTING_BYTES: usize = 2048 << 20;
/// What one test is worth.
pub const TEST_POINTS: f64 = 1_000_000.0;
/// Blocks that one `expect a script like` compares.
pub const PATTERN_STEPS: u64 = 5_000_000;
/// Bytes of a project that a page of marks replays, and of all such projects in one page.
pub const REPLAYED_PROJECT_BYTES: usize = 16 << 20;
pub const REPLAY_BYTES_IN_A_PAGE: usize = 64 << 20;
/// Bytes of the different pictures and files that one marking keeps for its pages.
pub const EVIDENCE_BYTES: usize = 512 << 20;
/// Failing pupils whose own pages each hold the player.
pub const FEEDBACK_PAGES_THAT_PLAY: usize = 200;
/// Blocks in the helpers that one test calls, counted once for each place that calls them.
pub const TEST_HELPER_BLOCKS: usize = 100_000;
/// The `always` rules and `meanwhile` blocks that one run of a test has going at once.
pub const TEST_THREADS: usize = 1000;
/// Frames that `previous` inside `previous` looks back.
pub const TEST_PAST_FRAMES: usize = 10;
/// Frames in one run of a test.
pub const TEST_FRAMES: u64 = 108_000;
/// Bytes of memory for a search of the inputs, unless it is given another limit.
pub const SEARCH_BYTES: usize = 1 << 30;
/// Frames in the longest play that a search tries, unless it is given another limit.
pub const SEARCH_FRAMES: u64 = 18_000;
/// The keys that a search presses.
pub const SEARCH_KEYS: usize = 64;
/// The work of one `can come true` or `cannot come true`, in a search's units.
pub const TEST_SEARCH_WORK: u64 = 200_000_000;
pub const TEST_SEARCH_BYTES: usize = 512 << 20;
/// The searches in one run of a test.
pub const TEST_SEARCHES: usize = 20;
/// What a unit of a search's work counts for in the work of a repair.
pub const WORK_OF_A_SEARCHED_BLOCK: u64 = 4;
/// The changes that `test --mutants` tries.
pub const MUTANTS: usize = 1000;
/// A mutant's run may do so many times the work of the model's, and this much more.
pub const MUTANT_WORK_TIMES: u64 = 20;
pub const MUTANT_WORK: u64 = 20_000_000;
/// The stack that holds blocks as deep as [`NESTING`]. It is less than a main thread has on Linux
/// and macOS.
pub const STACK_BYTES: usize = 7 << 20;
/// Blocks in all the variants that are read at once.
pub const VARIED_BLOCKS: usize = 2_000_000;
/// Motion, looks, variable and broadcast blocks that one run of a test does.
pub const TEST_SCENE_BLOCKS: usize = 200_000;
