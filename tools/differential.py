#!/usr/bin/env python3
"""Runs random programs in greenflag and in real Scratch, and keeps and shrinks those whose traces differ.

    differential.py run --count 500 --keep differences
    differential.py check differences/*
    differential.py shrink differences/17

Exit status 1 means that some program differed or could not be run. docs/contributing.md says what to install.
"""
import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from engines import INPUT, PROJECT, Engines, Run, first_difference
from random_program import FRAMES, Program, assets, generate

PROGRAMS_IN_A_BATCH = 50
CANDIDATES_IN_A_BATCH = 6
AGREES, DIFFERS, SCRATCH_FAILS, GREENFLAG_FAILS = "agree", "differ", "fail in Scratch", "fail in greenflag"


@dataclass
class Verdict:
    kind: str
    frame: int = 0
    detail: str = ""

    def __str__(self) -> str:
        return self.kind if self.kind == AGREES else f"{self.kind}, frame {self.frame}: {self.detail}"


def judge(engines: Engines, cases: list[Path], frames: int) -> list[Verdict]:
    """A verdict for each case, in order."""
    actual = {case: engines.run_greenflag(case, frames) for case in cases}
    expected = engines.run_scratch({case: frames for case in cases if not actual[case].error})
    return [verdict(expected.get(case, Run()), actual[case]) for case in cases]


def verdict(expected: Run, actual: Run) -> Verdict:
    if actual.error:
        return Verdict(GREENFLAG_FAILS, len(actual.lines) + 1, actual.error)
    if difference := first_difference(expected.lines, actual.lines[: len(expected.lines)]):
        return Verdict(DIFFERS, *difference)
    if expected.error:
        return Verdict(SCRATCH_FAILS, len(expected.lines) + 1, expected.error)
    return Verdict(AGREES)


def judge_programs(engines: Engines, programs: Iterable[Program], frames: int) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as folder:
        cases = [save(program, Path(folder, str(number))) for number, program in enumerate(programs)]
        return judge(engines, cases, frames)


def save(program: Program, case: Path) -> Path:
    case.mkdir(parents=True, exist_ok=True)
    (case / PROJECT).write_text(program.text, encoding="utf-8")
    if program.input:
        (case / INPUT).write_text(program.input, encoding="utf-8")
    for name, data in assets().items():
        if name in program.text:
            (case / name).write_bytes(data)
    return case


def load(case: Path) -> Program:
    events = (case / INPUT).read_text(encoding="utf-8") if (case / INPUT).exists() else ""
    return Program((case / PROJECT).read_text(encoding="utf-8"), events)


def run(engines: Engines, options: argparse.Namespace) -> bool:
    seeds = range(options.first, options.first + options.count)
    tally = Counter[str]()
    for start in range(0, len(seeds), PROGRAMS_IN_A_BATCH):
        programs = {seed: generate(seed) for seed in seeds[start : start + PROGRAMS_IN_A_BATCH]}
        for seed, result in zip(programs, judge_programs(engines, programs.values(), options.frames)):
            tally[result.kind] += 1
            if result.kind != AGREES:
                print(f"{save(programs[seed], options.keep / str(seed))}: {result}", flush=True)
        print(f"{tally.total()} programs:", ", ".join(f"{count} {kind}" for kind, count in tally.items()), flush=True)
    return tally[AGREES] == len(seeds)


def check(engines: Engines, options: argparse.Namespace) -> bool:
    results = judge(engines, options.cases, options.frames)
    for case, result in zip(options.cases, results):
        print(f"{case}: {result}")
    return all(result.kind == AGREES for result in results)


def shrink(engines: Engines, options: argparse.Namespace) -> bool:
    for case in options.cases:
        shrinker = Shrinker(engines, load(case), options.frames)
        if shrinker.verdict.kind == AGREES:
            print(f"{case}: nothing to shrink")
            continue
        shrinker.shrink()
        smaller = case.with_name(f"{case.name}-shrunk")
        shutil.rmtree(smaller, ignore_errors=True)
        print(f"{save(shrinker.program, smaller)}: {shrinker.verdict}", flush=True)
    return True


class Shrinker:
    """Drops parts of a generated program, large ones first, for as long as the kind of verdict stays the same."""

    def __init__(self, engines: Engines, program: Program, frames: int) -> None:
        self.engines, self.program = engines, program
        [self.verdict] = judge_programs(engines, [program], frames)

    def shrink(self) -> None:
        before = None
        while self.program != before:
            before = self.program
            for name, parts_of in [("input", whole), ("text", scripts), ("text", blocks), ("text", wrappers)]:
                self.drop(name, parts_of)
        self.drop("input", blocks)
        self.drop("text", declarations)

    def drop(self, name: str, parts_of: Callable[[list[str]], list[set[int]]]) -> None:
        """Each batch drops 1, 2, 4 ... of the untried parts, since starting the browser costs more than a run."""
        lines = getattr(self.program, name).splitlines(keepends=True)
        untried, dropped = parts_of(lines), set[int]()
        while untried := [part for part in untried if not part <= dropped]:
            counts = sorted({min(2**power, len(untried)) for power in range(CANDIDATES_IN_A_BATCH)})
            drops = [dropped.union(*untried[:count]) for count in counts]
            texts = ["".join(line for place, line in enumerate(lines) if place not in drop) for drop in drops]
            programs = [replace(self.program, **{name: text}) for text in texts]
            results = judge_programs(self.engines, programs, self.verdict.frame)
            for drop, program, result in zip(drops, programs, results):
                if result.kind == self.verdict.kind:
                    dropped, self.program, self.verdict = drop, program, result
            untried = untried[1:]


# Each of these lists the parts of a file that could go, as sets of line numbers.


def whole(lines: list[str]) -> list[set[int]]:
    return [set(range(len(lines)))]


def scripts(lines: list[str]) -> list[set[int]]:
    starts = [place for place, line in enumerate(lines) if line.startswith(("when ", "define "))]
    return [set(range(start - 1, (lines + ["\n"]).index("\n", start))) for start in starts]


def blocks(lines: list[str]) -> list[set[int]]:
    other = re.compile(r"\s*(@|//|when |define |else$|end$|$)")
    return [set(range(place, end_of(lines, place))) for place, line in enumerate(lines) if not other.match(line)]


def wrappers(lines: list[str]) -> list[set[int]]:
    """The first and last line of each loop and branch, which leaves what it wraps."""
    return [{min(part), max(part)} for part in blocks(lines) if len(part) > 1]


def declarations(lines: list[str]) -> list[set[int]]:
    starts = [place for place, line in enumerate(lines) if re.match(r"\s*@(?!stage)", line)]
    return [set(range(start, end_of(lines, start))) for start in starts]


def end_of(lines: list[str], start: int) -> int:
    """The place after a line and all that it wraps."""
    margin = lines[start].removesuffix(lines[start].lstrip(" "))
    end = start + 1
    while end < len(lines) and lines[end].startswith((f"{margin} ", f"{margin}else\n")):
        end += 1
    return end + (end > start + 1 and lines[end : end + 1] == [f"{margin}end\n"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for action, summary in [
        (run, "compare random programs"),
        (check, "compare kept programs again"),
        (shrink, "write a smaller program that still differs to CASE-shrunk"),
    ]:
        command = commands.add_parser(action.__name__, help=summary)
        command.set_defaults(action=action)
        Engines.add_arguments(command)
        command.add_argument("--frames", type=int, default=FRAMES, help="default: %(default)s")
        if action is run:
            command.add_argument("--first", type=int, default=1, metavar="SEED", help="default: %(default)s")
            command.add_argument("--count", type=int, default=500, help="default: %(default)s")
            command.add_argument("--keep", type=Path, default=Path("target/differences"), help="default: %(default)s")
        else:
            command.add_argument("cases", type=Path, nargs="+", metavar="CASE")
    options = parser.parse_args()
    return 0 if options.action(Engines(options), options) else 1


if __name__ == "__main__":
    sys.exit(main())
