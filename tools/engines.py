"""Runs a case in greenflag and in real Scratch, and compares the traces.

A case is a folder with `project.sb-text` and, if it has input, `input.txt`. Real Scratch is run by
scratch/trace.js, whose jobs scratch/README.md describes.
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import NotRequired, TypedDict

PROJECT, INPUT, EXPECTED = "project.sb-text", "input.txt", "expected.jsonl"
ROOT = Path(__file__).resolve().parent.parent
RUNNER = ROOT / "tools/scratch"
INSTALL = "npm install --prefix tools/scratch --no-package-lock --ignore-scripts"
SEED = 1
TIMEOUT_SECONDS = 30
DECIMAL = re.compile(r"-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


@dataclass
class Run:
    """The lines of a trace, and why it ended early if it did."""

    lines: list[str] = field(default_factory=list)
    error: str = ""


class Job(TypedDict):
    project: str
    frames: int
    seed: int
    timeout: int
    out: str
    input: NotRequired[str]


class Answer(TypedDict):
    ok: bool
    error: NotRequired[str]


class Engines:
    def __init__(self, options: argparse.Namespace) -> None:
        if not shutil.which("node") or not (RUNNER / "node_modules").is_dir():
            raise SystemExit(f"real Scratch needs Node.js 20 or later, and this command in {ROOT}:\n{INSTALL}")
        self.greenflag: str = options.greenflag or build_greenflag()
        if not shutil.which(self.greenflag):
            raise SystemExit(f"there is no program {self.greenflag}; name greenflag's binary with --greenflag")

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--greenflag", metavar="BINARY", help="default: what `cargo build` makes")

    def run_greenflag(self, case: Path, frames: int) -> Run:
        arguments = ["run", case / PROJECT, "--headless", "--frames", frames, "--seed", SEED, "--trace", "-"]
        if (case / INPUT).exists():
            arguments += ["--input", case / INPUT]
        return self.call_greenflag(arguments)

    def call_greenflag(self, arguments: Sequence[object]) -> Run:
        command = [self.greenflag, *map(str, arguments)]
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return Run(error="time limit exceeded")
        error = (done.stderr.strip() or f"exit status {done.returncode}") if done.returncode else ""
        return Run(split_lines(done.stdout), error)

    def run_scratch(self, frames_by_case: dict[Path, int]) -> dict[Path, Run]:
        """A run for each case, all from one start of the browser."""
        runs: dict[Path, Run] = {}
        jobs: dict[Path, Job] = {}
        with tempfile.TemporaryDirectory() as folder:
            for number, (case, frames) in enumerate(frames_by_case.items()):
                project, trace = f"{folder}/{number}.sb3", f"{folder}/{number}.jsonl"
                if error := self.call_greenflag(["convert", case / PROJECT, project]).error:
                    runs[case] = Run(error=f"not converted: {error}")
                    continue
                jobs[case] = Job(project=project, frames=frames, seed=SEED, timeout=TIMEOUT_SECONDS, out=trace)
                if (case / INPUT).exists():
                    jobs[case]["input"] = str(case / INPUT)
            for (case, job), result in zip(jobs.items(), self.call_scratch(list(jobs.values()))):
                out = Path(job["out"])
                lines = split_lines(out.read_text(encoding="utf-8")) if out.exists() else []
                runs[case] = Run(lines, "" if result["ok"] else result["error"])
        return runs

    def call_scratch(self, jobs: list[Job]) -> list[Answer]:
        if not jobs:
            return []
        text = "".join(f"{json.dumps(job)}\n" for job in jobs)
        command = ["node", str(RUNNER / "trace.js")]
        done = subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=False)
        results = [json.loads(line) for line in split_lines(done.stdout)]
        if len(results) != len(jobs):
            raise SystemExit(f"Scratch answered {len(results)} of {len(jobs)} jobs")
        return results


def build_greenflag() -> str:
    """The path of this checkout's program, brought up to date."""
    if not shutil.which("cargo") or subprocess.run(["cargo", "build"], cwd=ROOT, check=False).returncode:
        raise SystemExit("`cargo build` did not work; name a built greenflag with --greenflag")
    return str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/greenflag")


def split_lines(text: str) -> list[str]:
    """Unlike `splitlines`, leaves alone the Unicode separators that a JSON string may hold."""
    return [line for line in text.split("\n") if line]


def first_difference(expected: list[str], actual: list[str], source: str = "greenflag") -> tuple[int, str] | None:
    """The first frame in which Scratch's trace and that of `source` differ and a description of how, or None."""
    for frame, (one, other) in enumerate(zip_longest(expected, actual, fillvalue="null"), start=1):
        if found := next(differences(json.loads(one), json.loads(other), ""), None):
            path, wanted, got = found
            return frame, f"{path}: Scratch {json.dumps(wanted)[:80]}, {source} {json.dumps(got)[:80]}"
    return None


def differences(expected: object, actual: object, path: str) -> Iterator[tuple[str, object, object]]:
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            yield from differences(expected.get(key), actual.get(key), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list):
        for place, (one, other) in enumerate(zip_longest(expected, actual), start=1):
            label = f"{place}: {one['name']}" if isinstance(one, dict) else place
            yield from differences(one, other, f"{path}[{label}]")
    elif not agree(expected, actual):
        yield path.lstrip("."), expected, actual


def agree(one: object, other: object) -> bool:
    """Numbers agree to 1e-9, and a number or boolean agrees with text that spells it."""
    if isinstance(one, str):
        one, other = other, one
    if isinstance(one, bool):
        return other is one or other == json.dumps(one)
    if not isinstance(one, (int, float)):
        return one == other
    if isinstance(other, str) and DECIMAL.fullmatch(other):
        other = float(other)
    if isinstance(other, bool) or not isinstance(other, (int, float)) or abs(other) == float("inf"):
        return False
    return abs(one - other) <= 1e-9 * max(1, abs(one), abs(other))
