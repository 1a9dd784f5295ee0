#!/usr/bin/env python3
"""Makes a small random project and its input from a seed, for differential.py. Run alone, it prints the project.

Blocks come from templates, in which `{name}` is a hole. A hole is filled from WORDS, or else by the method of that
name. Programs stay cheap for real Scratch by three rules: whatever can set itself off again (a broadcast, a clone, a
recursive call) spends from the variable `fuel`; an endless loop waits in each round; and no text can double in length.
"""
import io
import random
import re
import sys
import wave
from dataclasses import dataclass

FRAMES = 20
# File name and milliseconds.
SOUNDS = {"short.wav": 70, "long.wav": 250}

WORD_LISTS = {
    "odd": "|| |0|-0|1|-1|2|3|0.5|-0.5|2.5|-2.5|1.0|007|.5|5.|+3| 4 |1e3|1E-2|1e21|1e-7|1e400|1e|0x1F|0b11|0o17|-0x1|"
    "NaN|Infinity|-Infinity|infinity|true|false|TRUE|False|apple|Apple|APPLE|b|Z|é|É|ß|İ|1,5|1 2|1_0|12px|last|all|"
    "random|any|90|180|270|-90|360|45|255|0.1|0.30000000000000004|123456789012345678|9007199254740993|4294967296",
    "small": "0|1|1|2|2|3|4|-1|1.5|2.5",
    "step": "0|1|-1|3|-7|10|-15|24.5|40|-60|0.3|100",
    "place": "0|0|10|-10|25|-25|40|-40|12.5|-33.3|70|-90|175|-175|235|-235|300|-1000",
    "near": "0|5|-5|10|-12|20|-20|30|-30|7.5|-16.25|45|-45",
    "angle": "0|90|-90|180|-180|45|-45|30|135|-120|1|89.5|270|400",
    "percent": "100|100|50|200|75|130|33.3|300|10|0|-20|5000",
    "amount": "0|10|25|50|-30|75|100|-100|150|250",
    "secs": "0|0|0.01|0.033|0.034|0.05|0.0667|0.1|0.1|0.2|-1",
    "beats": "0|0.05|0.1|0.125|0.25|-1",
    "variable": "a|b|c",
    "list": "p|q",
    "message": "m1|m2|m3",
    "key": "space|a|b|left arrow|1",
    "color": "#ff0000|#00ff00|#0000ff|#ffff00|#000000|#ffffff",
    "ink": "#ff0000|#00ff00|#0000ff|#ffff00|#000000",
    "costume": "one|two|three",
    "backdrop": "day|night",
    "backdrop_item": "day|night|next backdrop|previous backdrop|random backdrop",
    "costume_text": "one|Two|2|2.5| |0|-1|7|next costume|previous costume|random backdrop|next backdrop|night",
    "sound": "short|long",
    "effect": "color|fisheye|whirl|pixelate|mosaic|brightness|ghost",
    "sound_effect": "pitch|pitch|pan left/right",
    "function": "abs|floor|ceiling|sqrt|sin|cos|tan|asin|acos|atan|ln|log|e ^|10 ^",
    "property": "x position|y position|direction|costume #|costume name|size|volume|own",
    "stage_property": "backdrop #|backdrop name|volume|a",
    "date_part": "year|month|date|day of week|hour|minute|second",
    "pen_part": "color|saturation|brightness|transparency",
    "style": "left-right|don't rotate|all around",
    "rotation": "all-around|all-around|all-around|left-right|none",
    "end": "front|back",
    "way": "forward|backward",
    "nib": "250|1200|5000",
    "reply": "yes|42|0x10|Two words|1e2",
    "index": "(1)|(2)|(3)|(0)|(1.9)|(last v)|(random v)|(all v)|{value}",
}
WORDS = {name: words.split("|") for name, words in WORD_LISTS.items()}

REPORTERS = [
    "({value} + {value})", "({value} - {value})", "({value} * {value})", "({value} / {value})",
    "({value} mod {value})", "(round {value})", "([{function} v] of {value} :: operators)",
    "([{function} v] of ({angle}))", "([{function} v] of ({small}))",
    "(pick random {value} to {value})", "(pick random (1) to (10))", "(join {value} [{odd}])",
    "(join [{odd}] {value})", "(letter {index_value} of {value})", "(length of {value})",
    "(item {index} of [{list} v])", "(item # of {value} in [{list} v])", "(length of [{list} v])", "{condition}",
]
CONDITIONS = [
    "<{value} < {value}>", "<{value} = {value}>", "<{value} > {value}>", "<{value} contains {value}?>",
    "<{condition} and {condition}>", "<{condition} or {condition}>", "<not {condition}>",
    "<[{list} v] contains {value}?>",
]
PLAIN_CONDITIONS = [
    "<(timer) > ({secs})>", "<(timer) > (0.3)>", "<key ({key} v) pressed?>", "<key (any v) pressed?>", "<mouse down?>",
    "<({variable}) > ({small})>", "<(pick random (1) to (3)) = (1)>", "<not <>>",
]
READINGS = [
    "(timer)", "(answer)", "(mouse x)", "(mouse y)", "(volume)", "(tempo)", "(loudness)", "(username)", "(counter)",
    "(backdrop [number v])", "(backdrop [name v])", "(current [{date_part} v])", "(days since 2000)",
    "([{property} v] of ({sprite} v))", "([{stage_property} v] of (Stage v))", "<key [{odd}] pressed?>",
]
SPRITE_READINGS = [
    "(x position)", "(y position)", "(direction)", "(size)", "(costume [number v])", "(costume [name v])", "(own)",
    "(distance to ({sprite} v))", "(distance to (mouse-pointer v))",
]
TOUCHES = [
    "<touching ({sprite} v)?>", "<touching ({sprite} v)?>", "<touching (edge v)?>", "<touching (mouse-pointer v)?>",
    "<touching color [{color}]?>", "<touching color [{color}]?>", "<color [{ink}] is touching [{color}]?>",
]


def fuelled(command: str) -> str:
    return f"if <(fuel) > (0)> then\n  change [fuel v] by (-1)\n  {command}\nend"


# Commands by theme. A program draws on a few themes, so that its blocks meet each other.
COMMANDS = {
    "values": [
        "add {formula} to [log v]", "add {formula} to [log v]", "add {formula} to [log v]",
        "set [{variable} v] to {value}", "change [{variable} v] by {value}",
    ],
    "lists": [
        "add {value} to [{list} v]", "delete {index} of [{list} v]", "insert {value} at {index} of [{list} v]",
        "replace item {index} of [{list} v] with {value}", "add ({list}) to [log v]",
        "add (item {index} of [{list} v]) to [log v]", "if {condition} then\n  delete all of [{list} v]\nend",
    ],
    "control": [
        "{loop}", "{loop}", "{branch}", "{pause}", "{stop}", "change [{variable} v] by (1)", "increment counter",
    ],
    "events": [
        fuelled("broadcast ({message} v)"), fuelled("broadcast ({message} v)"), "{awaited_event}", "{awaited_event}",
        fuelled("broadcast (join [M] ({small}))"), fuelled("switch backdrop to ({backdrop_item} v)"),
        fuelled("switch backdrop to {costume_value}"), fuelled("next backdrop"), "reset timer",
    ],
    "clones": [fuelled("create clone of ({sprite} v)"), "{stop}"],
    "calls": ["{call}", "{call}", "{loop}", "{pause}"],
    "sound": [
        "play sound ({sound} v) until done", "start sound ({sound} v)", "play sound {value} until done",
        "stop all sounds", "set [{sound_effect} v] effect to ({amount})", "clear sound effects",
        "change [{sound_effect} v] effect by ({amount})", "set volume to {number} %", "change volume by ({step})",
        "add (volume) to [log v]",
    ],
    "music": [
        "{beat}", "{beat}", "set tempo to {number}", "change tempo by ({amount})", "add (tempo) to [log v]",
        "set instrument to {number}",
    ],
    "input": ["ask [{odd}] and wait", "add (answer) to [log v]", "add {reading} to [log v]", "{pause}"],
}
SPRITE_COMMANDS = {
    "clones": [
        fuelled("create clone of (myself v)"), fuelled("create clone of (myself v)"), "change [own v] by (1)",
        "if {plain_condition} then\n  delete this clone\nend", "add (own) to [kept v]",
    ],
    "motion": [
        "move {number} steps", "turn right {number} degrees", "turn left ({angle}) degrees", "go to ({goal} v)",
        "go to x: ({place}) y: ({place})", "point in direction ({angle})", "point in direction {number}",
        "point towards ({sprite} v)", "point towards (mouse-pointer v)", "point towards (random direction v)",
        "change x by {number}", "change y by ({step})", "set x to ({place})", "set y to {number}", "{glide}",
        "if on edge, bounce", "move ({place}) steps\nif on edge, bounce", "set rotation style [{style} v]",
        "set size to ({percent}) %", "next costume",
    ],
    "looks": [
        "say {value}", "think {value}", "say {value} for ({secs}) seconds", "think [{odd}] for ({secs}) seconds",
        "switch costume to ({costume} v)", "switch costume to {costume_value}", "next costume", "show", "hide",
        "set size to {number} %", "change size by ({amount})", "go to [{end} v] layer",
        "go [{way} v] {index_value} layers",
    ],
    "touching": [
        "add {touch} to [log v]", "add {touch} to [log v]", "{sweep}", "{sweep}", "go to x: ({near}) y: ({near})",
        "point in direction ({angle})", "set size to ({percent}) %", "next costume", "go to [{end} v] layer",
    ],
    "effects": [
        "set [{effect} v] effect to ({amount})", "change [{effect} v] effect by {number}", "{sweep}",
        "set [{effect} v] effect to ({amount})\n{sweep}", "clear graphic effects", "if on edge, bounce",
    ],
    # Strokes are wide and sensed from their middle, because each GPU softens their edges in its own way.
    "pen": [
        "set pen color to [{ink}]\n{blot}", "set pen ({pen_part} v) to ({amount})\n{blot}", "erase all",
        "change pen ({pen_part} v) by ({amount})\n{blot}", "set pen color to {formula}\n{blot}",
        # A stamp at full size takes one of four equally near texels, by GPU rounding, so its rim can differ.
        "stamp\nadd <touching color [{color}]?> to [log v]\nerase all",
    ],
}
THEMES = sorted(COMMANDS.keys() | SPRITE_COMMANDS.keys())

HATS = {
    "events": [
        "when I receive [{message} v]", "when I receive [{message} v]", "when I receive [{message} v]",
        "when backdrop switches to [{backdrop} v]", "when [timer v] > ({secs})", "when [loudness v] > ({step})",
    ],
    "input": ["when [{key} v] key pressed", "when [any v] key pressed", "{click_hat}"],
}
SPRITE_HATS = {
    "clones": ["when I start as a clone", "when I start as a clone"],
    "touching": ["when this sprite touches ({sprite} v)"],
}
SHAPES = [
    "@rect x={near} y={near} width={side} height={side} fill={ink}",
    "@rect width={side} height={side} fill={ink}",
    "@circle x={near} radius={side} fill={ink}",
    "@ellipse y={near} width={side} height={side} fill={ink}",
    '@polygon points="-{side},-{side} {side},0 0,{side}" fill={ink}',
]


@dataclass(frozen=True)
class Program:
    text: str
    input: str


def generate(seed: int) -> Program:
    """The program of this seed. It needs the files of `assets` beside it."""
    generator = Generator(seed)
    return Program(generator.project(), generator.input())


def assets() -> dict[str, bytes]:
    """The contents of the files that programs refer to, by name."""
    return {name: silence(milliseconds) for name, milliseconds in SOUNDS.items()}


def silence(milliseconds: int) -> bytes:
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8 * milliseconds)
    return data.getvalue()


def indent(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.split("\n"))


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.themes = self.random.sample(THEMES, self.random.randint(2, 5))
        self.sprites = ["Ant", "Bee", "Cat"][: self.random.randint(2, 3)]
        self.has_warp = self.chance(0.6)
        self.on_stage = True
        self.in_definition = False
        self.block_depth = 0
        self.value_depth = 0
        self.marks = 0

    def fill(self, *templates: str) -> str:
        """One of the templates, with its holes filled."""
        return re.sub(r"\{(\w+)\}", lambda hole: self.hole(hole[1]), self.random.choice(templates))

    def hole(self, name: str) -> str:
        return self.fill(*WORDS[name]) if name in WORDS else getattr(self, name)()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def themed(self, for_all: dict[str, list[str]], for_sprites: dict[str, list[str]]) -> list[str]:
        """The templates of one of the program's themes that fit the current target. There may be none."""
        theme = self.random.choice(self.themes)
        return for_all.get(theme, []) + ([] if self.on_stage else for_sprites.get(theme, []))

    # Declarations and scripts

    def project(self) -> str:
        parts = [f"// Themes: {', '.join(self.themes)}", self.stage(), *self.scripts(self.random.randint(0, 2))]
        self.on_stage = False
        for name in self.sprites:
            parts += [self.sprite_declaration(name), *self.scripts(self.random.randint(2, 3))]
        return "\n\n".join(parts) + "\n"

    def stage(self) -> str:
        lines = ["@stage"]
        for name in [*WORDS["backdrop"], "dusk"]:
            lines += [f"@backdrop {name}", self.fill("  @rect x={place} y={near} width=60 height=90 fill={ink}")]
        lines += ["@variable fuel = 25", "@variable a = 0", "@variable b = 2", "@variable c = word"]
        lines += ["@list log", "@list p = 1, two, 3.0, TWO", "@list q", *self.sounds()]
        return "\n".join(lines)

    def sprite_declaration(self, name: str) -> str:
        pose = self.fill("x={near} y={near} direction={angle} rotation={rotation}", "x={near} y={near}")
        lines = [f"@sprite {name} {pose}" + (" visible=false" if self.chance(0.15) else "")]
        for costume in WORDS["costume"]:
            lines += [f"@costume {costume}", *(indent(self.fill(*SHAPES)) for _ in range(self.random.randint(1, 2)))]
        return "\n".join([*lines, "@variable own = 0", "@list kept", *self.sounds()])

    def sounds(self) -> list[str]:
        return [f"@sound {file.removesuffix('.wav')} file={file}" for file in SOUNDS if "sound" in self.themes]

    def scripts(self, count: int) -> list[str]:
        scripts = [self.script(first=number == 0) for number in range(count)]
        if scripts and "calls" in self.themes:
            scripts += [self.definition("work"), self.definition("play")]
        return scripts

    def script(self, first: bool) -> str:
        hats = [] if first else self.themed(HATS, SPRITE_HATS) + self.themed(HATS, SPRITE_HATS)
        lines = [self.fill("when green flag clicked", *hats), self.commands(2, 6)]
        if self.chance(0.25):
            lines += ["forever", self.body(), self.fill("  wait ({secs}) seconds"), "end"]
        return "\n".join(lines)

    def definition(self, name: str) -> str:
        option = " // run without screen refresh" if self.has_warp and self.chance(0.6) else ""
        self.in_definition = True
        commands = self.commands(1, 4)
        self.in_definition = False
        return f"define {name} (n) <flag>{option}\n{commands}"

    def input(self) -> str:
        events = []
        for _ in range(self.random.randint(2, 12 if "input" in self.themes else 4)):
            events += self.fill(
                "key-down {key}", "key-down {key}\nkey-up {key}", "mouse-move {near} {near}\nmouse-down\nmouse-up",
                "mouse-move {place} {place}", "mouse-down", "answer {reply}", "answer {reply}",
            ).split("\n")
        if self.chance(0.2):
            events.insert(self.random.randrange(len(events)), self.fill("green-flag", "green-flag", "stop"))
        frames = sorted(self.random.randint(1, FRAMES) for _ in events)
        return "".join(f"{frame} {event}\n" for frame, event in zip(frames, events))

    # Commands

    def commands(self, least: int, most: int) -> str:
        return "\n".join(self.command() for _ in range(self.random.randint(least, most)))

    def command(self) -> str:
        if self.chance(0.2):
            return self.mark()
        if self.chance(0.1):
            return self.fill("{loop}", "{branch}", "{pause}")
        return self.fill(*self.themed(COMMANDS, SPRITE_COMMANDS) or ["{mark}"])

    def mark(self) -> str:
        """Shows in the trace when the script came by."""
        self.marks += 1
        return f"add [at{self.marks}] to [log v]"

    def body(self) -> str:
        self.block_depth += 1
        commands = self.commands(1, 3) if self.block_depth < 3 else self.mark()
        self.block_depth -= 1
        return indent(commands)

    def loop(self) -> str:
        loops = ["repeat ({small})", "repeat (3)", "repeat (pick random (1) to (3))", "for each [i v] in ({small})"]
        # Without screen refresh, a loop that waits for the world would run a million rounds.
        if self.in_definition or self.chance(0.8):
            return self.fill(*loops) + self.fill("\n{body}\nend")
        head = self.fill("repeat until {plain_condition}", "while {plain_condition}")
        return head + self.fill("\n{body}\n  wait (0) seconds\nend")

    def branch(self) -> str:
        return self.fill(
            "if {condition} then\n{body}\nend", "if {condition} then\n{body}\nelse\n{body}\nend",
            "if {plain_condition} then\n{body}\nend", "all at once\n{body}\nend",
        )

    def may_spin(self) -> bool:
        """Whether to use a block that polls. Without screen refresh it polls a million times a frame, so seldom."""
        return not self.in_definition or not self.has_warp or self.chance(0.04)

    def pause(self) -> str:
        # Digits are translated without a request. Real Scratch limits the rate of requests.
        parked = ["set volume to ({percent}) %", "wait (0) seconds", "add (translate [7] to (de v)) to [log v]"]
        if not self.on_stage:
            parked.append("say [hm] for ({secs}) seconds")
        if not self.may_spin():
            return self.fill(*parked)
        return self.fill(
            "wait ({secs}) seconds", "wait ({secs}) seconds", "wait (pick random (0.0) to (0.1)) seconds",
            "wait until <(timer) > ({secs})>" if self.in_definition else "wait until {plain_condition}", *parked,
        )

    def glide(self) -> str:
        if not self.may_spin():
            return self.fill("glide (0) secs to ({goal} v)")
        return self.fill("glide ({secs}) secs to ({goal} v)", "glide ({secs}) secs to x: ({place}) y: {number}")

    def beat(self) -> str:
        if not self.may_spin():
            return self.mark()
        return self.fill(
            "rest for ({beats}) beats", "play note {number} for ({beats}) beats",
            "play drum {number} for ({beats}) beats",
        )

    def awaited_event(self) -> str:
        if self.may_spin() and self.chance(0.8):
            return self.fill(fuelled("broadcast ({message} v) and wait"))
        # Real Scratch throws a TypeError if this block starts a script, so no hat listens for this backdrop.
        return "switch backdrop to (dusk v) and wait"

    def stop(self) -> str:
        others = "other scripts in stage" if self.on_stage else "other scripts in sprite"
        if self.chance(0.4):
            return f"stop [{others} v]"
        option = "all" if self.chance(0.25) else "this script"
        return self.fill(f"if {{plain_condition}} then\n  stop [{option} v]\nend")

    def call(self) -> str:
        call = self.fill("work ({small}) {condition}", "work {value} <>", "play ({variable}) {plain_condition}")
        return fuelled(call) if self.in_definition else call

    def sweep(self) -> str:
        """Senses along a line, so that the answer changes at some edge."""
        step = self.fill("change x by (3)", "change y by (-2.5)", "turn right (17) degrees", "move (4) steps")
        return self.fill(f"repeat (6)\n  {step}\n  add {{touch}} to [log v]\n  add {{touch}} to [log v]\nend")

    def blot(self) -> str:
        stroke = self.fill("set pen size to ({nib})\npen down\nchange x by ({step})\npen up")
        return stroke + self.fill("\nadd <touching color [{color}]?> to [log v]\nerase all")

    # Values

    def value(self) -> str:
        if self.value_depth < 2 and self.chance(0.35):
            return self.formula()
        parameters = ["(n)", "(n)", "<flag>"] if self.in_definition else []
        return self.fill("[{odd}]", "[{odd}]", "[{odd}]", "({small})", "({variable})", "{reading}", *parameters)

    def nested(self, templates: list[str]) -> str:
        self.value_depth += 1
        text = self.fill(*templates)
        self.value_depth -= 1
        return text

    def formula(self) -> str:
        return self.nested(REPORTERS)

    def condition(self) -> str:
        return self.nested(CONDITIONS) if self.value_depth < 3 else self.plain_condition()

    def plain_condition(self) -> str:
        return self.fill(*PLAIN_CONDITIONS, *(["<flag>"] if self.in_definition else []))

    def number(self) -> str:
        return self.value() if self.chance(0.3) else self.fill("({step})", "({amount})")

    def index_value(self) -> str:
        return self.value() if self.chance(0.3) else self.fill("({small})")

    def costume_value(self) -> str:
        return self.fill("(join [{costume_text}] [])", "(({small}) + (0))", "{formula}")

    def reading(self) -> str:
        return self.fill(*READINGS, *([] if self.on_stage else SPRITE_READINGS))

    def touch(self) -> str:
        return self.fill(*TOUCHES)

    def sprite(self) -> str:
        return self.fill(*self.sprites)

    def goal(self) -> str:
        return self.fill("{sprite}", "mouse-pointer", "random position")

    def side(self) -> str:
        return str(self.random.randint(3, 40))

    def click_hat(self) -> str:
        return "when stage clicked" if self.on_stage else "when this sprite clicked"


if __name__ == "__main__":
    print(generate(int(sys.argv[1]) if len(sys.argv) > 1 else 1).text, end="")
