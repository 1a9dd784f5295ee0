#!/usr/bin/env python3
"""Writes each case's expected.jsonl: its trace in real Scratch, with seed 1.

    expect.py tests/cases/*
    expect.py --frames 4 tests/cases/a-new-case

engines.py says what a case holds and what the oracle must do.
"""
import argparse
import sys
from pathlib import Path

from engines import EXPECTED, Engines, first_difference


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+", metavar="CASE")
    parser.add_argument("--frames", type=int, help="default: as many as the case has now")
    Engines.add_arguments(parser)
    options = parser.parse_args()

    frames = {case: options.frames or recorded_frames(case) for case in options.cases}
    if new := [str(case) for case, count in frames.items() if not count]:
        parser.error(f"--frames is needed for a case without a trace: {', '.join(new)}")

    engines = Engines(options)
    runs = engines.run_scratch(frames)
    for case, expected in runs.items():
        if expected.error:
            print(f"{case}: not written: {expected.error}", file=sys.stderr)
            continue
        (case / EXPECTED).write_text("".join(f"{line}\n" for line in expected.lines), encoding="utf-8")
        actual = engines.run_greenflag(case, frames[case])
        if difference := first_difference(expected.lines, actual.lines):
            print(f"{case}: written, but greenflag differs in frame {difference[0]}: {actual.error or difference[1]}")
    return 1 if any(run.error for run in runs.values()) else 0


def recorded_frames(case: Path) -> int:
    trace = case / EXPECTED
    return trace.read_bytes().count(b"\n") if trace.exists() else 0


if __name__ == "__main__":
    sys.exit(main())
