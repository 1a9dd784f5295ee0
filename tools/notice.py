#!/usr/bin/env python3
"""Writes the list of libraries at the end of NOTICE.md from Cargo.lock. What stands above the list is kept.

With --check it writes nothing, and exit status 1 means that the list is stale.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARKER = "<!-- tools/notice.py writes the rest from Cargo.lock. -->\n"
SYSTEMS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]


@dataclass(frozen=True, order=True)
class Library:
    name: str
    version: str
    licence: str
    source: str


def libraries() -> set[Library]:
    """Those that the program depends on, on any of the systems. What only builds or tests it is left out."""
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    command += [f"--filter-platform={system}" for system in SYSTEMS]
    metadata = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    dependencies = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached: set[str] = set()
    waiting: list[str] = list(metadata["workspace_members"])
    while waiting:
        for dependency in dependencies[waiting.pop()]:
            is_linked = any(use["kind"] is None for use in dependency["dep_kinds"])
            if is_linked and dependency["pkg"] not in reached:
                reached.add(dependency["pkg"])
                waiting.append(dependency["pkg"])

    found = set()
    for package in metadata["packages"]:
        if package["id"] not in reached or package["id"] in metadata["workspace_members"]:
            continue
        if not package["license"]:
            raise SystemExit(f"{package['name']} names no licence")
        # Older packages write `MIT/Apache-2.0` for a choice.
        licence = " OR ".join(part.strip() for part in package["license"].split("/"))
        found.add(Library(package["name"], package["version"], licence, package["repository"] or ""))
    return found


def table(found: set[Library]) -> str:
    rows = ["", "| Library | Version | Licence |", "|---|---|---|"]
    for library in sorted(found):
        name = f"[{library.name}]({library.source})" if library.source else library.name
        rows.append(f"| {name} | {library.version} | {library.licence} |")
    return "\n".join(rows) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether NOTICE.md is stale")
    options = parser.parse_args()

    notice = ROOT / "NOTICE.md"
    old = notice.read_text(encoding="utf-8")
    new = old.partition(MARKER)[0] + MARKER + table(libraries())
    if not options.check:
        notice.write_text(new, encoding="utf-8")
    elif new != old:
        print("NOTICE.md does not match Cargo.lock; run tools/notice.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
