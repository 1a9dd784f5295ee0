#!/usr/bin/env python3
"""Writes each case's expected.jsonl: its trace in real Scratch, with seed 1.

    expect.py tests/cases/*
    expect.py --frames 4 tests/cases/a-new-case
    expect.py --check tests/cases/*

docs/contributing.md says what a case holds and what to install.
"""
import argparse
import sys
from pathlib import Path

from engines import EXPECTED, Engines, Run, first_difference, split_lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+", metavar="CASE")
    parser.add_argument("--frames", type=int, help="default: as many as the case has now")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a trace would change")
    Engines.add_arguments(parser)
    options = parser.parse_args()

    frames = {case: options.frames or len(recorded_lines(case)) for case in options.cases}
    if new := [str(case) for case, count in frames.items() if not count]:
        parser.error(f"--frames is needed for a case without a trace: {', '.join(new)}")

    engines = Engines(options)
    runs = engines.run_scratch(frames)
    if options.check:
        return check(runs)
    for case, expected in runs.items():
        if expected.error:
            print(f"{case}: not written: {expected.error}", file=sys.stderr)
            continue
        (case / EXPECTED).write_text("".join(f"{line}\n" for line in expected.lines), encoding="utf-8")
        actual = engines.run_greenflag(case, frames[case])
        if difference := first_difference(expected.lines, actual.lines):
            print(f"{case}: written, but greenflag differs in frame {difference[0]}: {actual.error or difference[1]}")
    return 1 if any(run.error for run in runs.values()) else 0


def check(runs: dict[Path, Run]) -> int:
    failures = 0
    for case, run in runs.items():
        if run.error:
            print(f"{case}: {run.error}", file=sys.stderr)
            failures += 1
        elif difference := first_difference(run.lines, recorded_lines(case), EXPECTED):
            print(f"{case}: frame {difference[0]}: {difference[1]}", file=sys.stderr)
            failures += 1
    print(f"{len(runs) - failures} of {len(runs)} traces are Scratch's")
    return 1 if failures else 0


def recorded_lines(case: Path) -> list[str]:
    trace = case / EXPECTED
    return split_lines(trace.read_text(encoding="utf-8")) if trace.exists() else []


if __name__ == "__main__":
    sys.exit(main())
