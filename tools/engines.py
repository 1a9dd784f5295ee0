"""Runs a case in greenflag and in real Scratch, and compares the traces.

A case is a folder with `project.sb-text` and, if it has input, `input.txt`. Real Scratch is reached through an oracle:
a command whose `batch -` reads one JSON job a line (`project`, `frames`, `seed`, `input`, `timeout`, `out`), writes
each trace to `out`, and prints one JSON line a job with `ok` and `error`.
"""
import argparse
import json
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import NotRequired, TypedDict

PROJECT, INPUT, EXPECTED = "project.sb-text", "input.txt", "expected.jsonl"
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
        self.greenflag = options.greenflag
        self.oracle = shlex.split(options.oracle)

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--greenflag", default="greenflag", metavar="BINARY", help="default: %(default)s")
        parser.add_argument("--oracle", default="oracle", metavar="COMMAND", help="default: %(default)s")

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
        """A run for each case, all from one start of the oracle."""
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
            for (case, job), result in zip(jobs.items(), self.call_oracle(list(jobs.values()))):
                out = Path(job["out"])
                lines = split_lines(out.read_text(encoding="utf-8")) if out.exists() else []
                runs[case] = Run(lines, "" if result["ok"] else result["error"])
        return runs

    def call_oracle(self, jobs: list[Job]) -> list[Answer]:
        if not jobs:
            return []
        text = "".join(f"{json.dumps(job)}\n" for job in jobs)
        command = [*self.oracle, "batch", "-"]
        done = subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=False)
        results = [json.loads(line) for line in split_lines(done.stdout)]
        if len(results) != len(jobs):
            raise SystemExit(f"the oracle answered {len(results)} of {len(jobs)} jobs")
        return results


def split_lines(text: str) -> list[str]:
    """Unlike `splitlines`, leaves alone the Unicode separators that a JSON string may hold."""
    return [line for line in text.split("\n") if line]


def first_difference(expected: list[str], actual: list[str]) -> tuple[int, str] | None:
    """The first frame in which two traces differ and a description of how, or None."""
    for frame, (one, other) in enumerate(zip_longest(expected, actual, fillvalue="null"), start=1):
        if found := next(differences(json.loads(one), json.loads(other), ""), None):
            return frame, found
    return None


def differences(expected: object, actual: object, path: str) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            yield from differences(expected.get(key), actual.get(key), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list):
        for place, (one, other) in enumerate(zip_longest(expected, actual), start=1):
            label = f"{place}: {one['name']}" if isinstance(one, dict) else place
            yield from differences(one, other, f"{path}[{label}]")
    elif not agree(expected, actual):
        yield f"{path.lstrip('.')}: Scratch {json.dumps(expected)[:80]}, greenflag {json.dumps(actual)[:80]}"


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
