// Reads an input file.

/**
 * @typedef {{ kind: "key", key: string, isDown: boolean }
 *   | { kind: "move", x: number, y: number }
 *   | { kind: "button", isDown: boolean }
 *   | { kind: "wheel", deltaY: number }
 *   | { kind: "slider", value: number, label: string }
 *   | { kind: "answer", text: string }
 *   | { kind: "drag" | "green-flag" | "stop" }} Action
 * @typedef {Action & { frame: number }} UserEvent
 */

/** What a browser calls the keys that have a name in Scratch's menu. */
const NAMED_KEYS = new Map([
  ["space", " "],
  ["enter", "Enter"],
  ["left arrow", "ArrowLeft"],
  ["right arrow", "ArrowRight"],
  ["up arrow", "ArrowUp"],
  ["down arrow", "ArrowDown"],
]);

/**
 * @param {string} text
 * @returns {UserEvent[]}
 */
export function parseInput(text) {
  const events = [];
  for (const untrimmed of text.split(/\r\n?|\n/)) {
    const line = untrimmed.trim();
    if (line === "" || line.startsWith("#")) {
      continue;
    }
    const [frame, event] = firstWord(line);
    if (!/^0*[1-9]\d*$/.test(frame)) {
      throw new Error(`a line of input starts with a frame number, from 1: ${line}`);
    }
    events.push({ frame: Number(frame), ...parseAction(event) });
  }
  return events;
}

/**
 * @param {string} text
 * @returns {Action}
 */
function parseAction(text) {
  const [word, rest] = firstWord(text);
  const name = word.toLowerCase();
  const [first, others] = firstWord(rest);
  switch (name) {
    case "key-down":
    case "key-up":
      return { kind: "key", key: parseKey(rest), isDown: name === "key-down" };
    case "mouse-move":
      return { kind: "move", x: parseNumber(first), y: parseNumber(others) };
    case "mouse-down":
    case "mouse-up":
      return { kind: "button", isDown: name === "mouse-down" };
    case "wheel-up":
    case "wheel-down":
      return { kind: "wheel", deltaY: name === "wheel-up" ? -1 : 1 };
    case "slider":
      return { kind: "slider", value: parseNumber(first), label: others };
    case "answer":
      return { kind: "answer", text: rest };
    case "drag":
    case "green-flag":
    case "stop":
      return { kind: name };
    default:
      throw new Error(`there is no event \`${word}\``);
  }
}

/**
 * @param {string} text
 * @returns {[string, string]} The word, and what follows it.
 */
function firstWord(text) {
  const end = text.search(/\s|$/);
  return [text.slice(0, end), text.slice(end).trimStart()];
}

/** @param {string} name */
function parseKey(name) {
  const key = name.length === 1 ? name : NAMED_KEYS.get(name.toLowerCase().replace(/\s+/g, " "));
  if (key === undefined) {
    throw new Error(`there is no key \`${name}\``);
  }
  return key;
}

/** @param {string} text */
function parseNumber(text) {
  const number = Number(text.replace("−", "-"));
  if (text === "" || !Number.isFinite(number)) {
    throw new Error(`the input has \`${text}\` where a number belongs`);
  }
  return number;
}
