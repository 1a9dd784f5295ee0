#!/usr/bin/env python3
"""Writes languages/*.tsv, all but en.tsv, from Scratch's and scratchblocks' translations. 
Needs npm, and the Python package opencc.

A line is a meaning, a tab and a wording. The meaning is a block's .sb3 opcode (with `=item` where the wording spells
out its first slot), `else`, `end`, or `=` and a menu item in English. A meaning's first line is its official wording.
"""
import json
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import opencc

# A meaning, if one is known, and its wording.
Row = tuple[str | None, str]

ROOT = Path(__file__).resolve().parent.parent
L10N, ALIASES, SCRATCH2 = "scratch-l10n@3.18.357", "scratchblocks@3.6.4", "scratchblocks@3.1.2"
# Lessons keep the wording of the Scratch that they were written with.
EARLIER = ["scratch-l10n@" + version for version in
           ("3.15.20220913031617", "3.11.20210201031532", "3.7.20191219145348", "3.2.20190425212106", "3.1.20181129204552")]
# `end` is no block of Scratch's, so translators use their own word for it.
ENDS = {
    "ar": "النهاية, نهاية, انتهى", "bg": "край", "ca": "fi, final", "cs": "konec", "cy": "diwedd", "da": "slut", "de": "Ende",
    "el": "τέλος", "es": "fin, final, fin si", "es-419": "fin, final", "et": "lõpp", "eu": "amaiera", "fa": "پایان", "fi": "loppu",
    "fr": "fin, fin si", "he": "סוף", "hr": "kraj", "hu": "vége", "id": "akhir, selesai", "it": "fine", "ja": "終わり, 終了",
    "ja-Hira": "おわり", "ko": "끝", "lt": "pabaiga", "lv": "beigas", "mi": "ka mutu, mutu", "nb": "slutt", "nl": "einde, eind",
    "nn": "slutt", "pl": "koniec", "pt": "fim", "pt-br": "fim", "ro": "sfârșit", "ru": "конец", "sk": "koniec", "sl": "konec",
    "sr": "крај", "sv": "slut", "th": "จบ", "tr": "son", "uk": "кінець", "vi": "kết thúc", "zh-cn": "结束", "zh-tw": "結束",
}
# Pages are often converted between the two Chinese scripts by machine, blocks and all.
CONVERSIONS = [("zh-tw", "zh-cn", ["t2s", "tw2sp"]), ("zh-cn", "zh-tw", ["s2t", "s2twp"])]
# Scratch 2 translations that say another block than the one they were given to, with the block that they say.
MISPLACED = {"mettre la taille à %1": "looks_setsizeto", "remplacer %1 par %2": "data_setvariableto"}
ICONS = {"EVENT_WHENFLAGCLICKED": "@greenFlag", "MOTION_TURNRIGHT": "@turnRight", "MOTION_TURNLEFT": "@turnLeft"}
# Messages whose name is not the opcode in another case. None is a menu item that looks like a block.
RENAMED = {
    "CONTROL_ELSE": "else", "scratchblocks:end": "end", "CONTROL_COUNTER": "control_get_counter",
    "SOUND_SETEFFECTO": "sound_seteffectto", "LOOKS_NEXTBACKDROP_BLOCK": "looks_nextbackdrop", "LOOKS_NEXTBACKDROP": None,
    "pen.setColor": "pen_setPenColorToColor", "pen.setHue": "pen_setPenHueToNumber",
    "music.midiPlayDrumForBeats": None, "music.midiSetInstrument": None,
}


def fetch(package: str, folder: Path) -> Path:
    done = subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True, capture_output=True, text=True)
    with tarfile.open(folder / done.stdout.strip()) as archive:
        archive.extractall(folder / package, filter="data")
    return folder / package / "package"


def load(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def plain(text: str) -> str:
    return re.sub(r"[^a-z0-9#^@]", "", re.sub(r"%\d", "@", text).lower())


def numbered(text: str, names: list[str]) -> str:
    """Turns an extension's `[NAME]` slots into `%1`."""
    return re.sub(r"\[(\w+)\]", lambda slot: f"%{names.index(slot[1]) + 1}" if slot[1] in names else slot[0], text)


class Tables:
    def __init__(self, english: dict[str, str]) -> None:
        source = (ROOT / "src/model/blocks/table.rs").read_text()
        self.blocks: dict[str, str] = dict(re.findall(r'^ +\w+ "(\w+)" \w+ "(.*?)"', source, re.MULTILINE))
        self.items = set(re.findall(r'"([^"]+)"', (ROOT / "src/model/blocks/menu.rs").read_text()))
        self.english = english
        self.by_wording = {plain(text): opcode for opcode, text in reversed(self.blocks.items())}
        for line in (ROOT / "languages/en.tsv").read_text().splitlines():
            meaning, text = line.split("\t")
            if not meaning.startswith("="):
                self.by_wording.setdefault(plain(text), meaning)

    def meaning(self, message: str) -> str | None:
        if message in RENAMED:
            return RENAMED[message]
        if "." not in message:
            name = message.lower().replace("operators_", "operator_").replace("_", "")
            return next((opcode for opcode in self.blocks if opcode.replace("_", "") == name), None)
        extension, text = message.split(".")[0], plain(re.sub(r"\[\w+\]", "%1", self.english.get(message, "")))
        return next((op for op, own in self.blocks.items() if op.startswith(extension + "_") and plain(own) == text), None)

    def official(self, messages: dict[str, str]) -> Iterator[Row]:
        for message, english in self.english.items():
            text = messages.get(message, english)
            if meaning := self.meaning(message):
                text = numbered(text, re.findall(r"\[(\w+)\]", english))
                if message in ICONS:
                    text = text.replace("%1", ICONS[message]).replace("%2", "%1")
                yield meaning, text + " %1" * (message == "CONTROL_STOP")
            elif english in self.items and not message.startswith(("boost", "wedo2", "CATEGORY")):
                yield "=" + english, text

    def older(self, locale: dict[str, Any]) -> Iterator[Row]:
        """Scratch 2's wording, whose slots come in the English order."""
        for english, text in locale.get("commands", {}).items():
            slot = r"%[a-z](?:\.[a-zA-Z]+)?"
            meaning = self.by_wording.get(plain(re.sub(slot, "%1", english)))
            if meaning and plain(re.sub(slot, "", english)):
                first, *others = re.split(slot, text)
                numbers = enumerate(others, start=1 + ("=" in meaning))
                wording = first + "".join(f"%{number}{words}" for number, words in numbers)
                yield MISPLACED.get(wording, meaning), wording
        for english, text in locale.get("dropdowns", {}).items():
            if english in self.items:
                yield "=" + english, text
        for text in locale.get("define", []):
            yield "procedures_definition", text + " %1"
        for text, english in locale.get("aliases", {}).items():
            yield self.by_wording.get(plain(english.replace("%n", "%1"))), text.replace("%n", "%1")

    def fills_slots(self, meaning: str, text: str) -> bool:
        """Some translations lose a slot, or the word `define`. Signs such as `/` read left to right in every language."""
        if meaning.startswith("="):
            return bool(text)
        opcode, _, implied = meaning.partition("=")
        is_sign = re.fullmatch(r"%1 \W %2", self.blocks.get(opcode, "")) and text != "%1 : %2"
        if is_sign or (opcode, text) == ("procedures_definition", "%1"):
            return False
        slots = re.findall(r"%\d", "%1" if opcode == "procedures_definition" else self.blocks.get(opcode, ""))
        return bool(text) and sorted(re.findall(r"%\d", text)) == sorted(slots)[bool(implied):]


def add_unclaimed(rows: list[Row], more: Iterable[Row]) -> None:
    """A wording that now means another block or item is left to that one."""
    def key(meaning: str | None, text: str) -> tuple[bool, str]:
        return (meaning or "").startswith("="), re.sub(r"(?<=%)\d|[\s?？:：,.]", "", text.lower())

    claimed = {key(*row) for row in rows}
    rows += [row for row in more if key(*row) not in claimed]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        l10n, aliases, scratch2 = (fetch(package, Path(folder)) for package in (L10N, ALIASES, SCRATCH2))
        source = (scratch2 / "src/translations-all.js").read_text(encoding="utf-8")
        older = json.loads(source[source.index("{"):source.rindex("}") + 1])
        older = {code.lower().replace("_", "-"): locale for code, locale in older.items()}

        def messages(package: Path, code: str) -> dict[str, str]:
            return load(package / f"editor/blocks/{code}.json") | load(package / f"editor/extensions/{code}.json")

        tables = Tables(messages(l10n, "en"))
        earlier = [fetch(package, Path(folder)) for package in EARLIER]
        languages = {}
        for code in sorted(path.stem for path in (l10n / "editor/blocks").glob("*.json") if path.stem != "en"):
            rows = languages[code] = list(tables.official(messages(l10n, code)))
            for text, message in load(aliases / f"locales/{code}.json").get("aliases", {}).items():
                rows.append((tables.meaning(message), text))
            interface = load(l10n / f"editor/interface/{code}.json")
            rows.append(("=run without screen refresh", interface.get("gui.customProcedures.runWithoutScreenRefresh", "")))
            rows += tables.older(older.get(code.lower(), {}))
            for package in earlier:
                add_unclaimed(rows, tables.official(messages(package, code)))
            add_unclaimed(rows, (("end", word) for word in ENDS.get(code, "").split(", ")))
        converted = [(to, meaning, converter.convert(text)) for source, to, ways in CONVERSIONS
                     for converter in map(opencc.OpenCC, ways) for meaning, text in languages[source]]
        for code, rows in languages.items():
            add_unclaimed(rows, ((meaning, text) for to, meaning, text in converted if to == code))
            known = [(meaning, " ".join(text.split())) for meaning, text in rows if meaning]
            # Lessons leave out the brackets of a wording such as `%1 ( %2 )` as often as they keep them.
            known += [(meaning, re.sub(r"[()]", "", text)) for meaning, text in known if not meaning.startswith("=")]
            kept: dict[tuple[str, str], str] = {}
            for meaning, text in known:
                if tables.fills_slots(meaning, text) and text not in (meaning[1:], tables.blocks.get(meaning)):
                    # An older wording that differs only in the order of its slots would make both ambiguous.
                    kept.setdefault((meaning, re.sub(r"(?<=%)\d|\s", "", text.lower())), f"{meaning}\t{text}\n")
            (ROOT / f"languages/{code}.tsv").write_text("".join(kept.values()), encoding="utf-8")


if __name__ == "__main__":
    main()
