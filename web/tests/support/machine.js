// What the tests need of the machine: the built player, the desktop program and the browsers.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromiumPath, onPath } from "./chromium.js";

export const WEB = fileURLToPath(new URL("../..", import.meta.url));
export const ROOT = resolve(WEB, "..");

const program = `greenflag${delimiter === ";" ? ".exe" : ""}`;
const binary = resolve(process.env.GREENFLAG ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug", program));
export const firefoxPath = onPath(["firefox-esr", "firefox"]);

/** Each with whether it is there, and what to say if it is not. */
const NEEDS = {
  player: [existsSync(join(WEB, "dist/engine.bin")), "the player, which `npm run build` makes"],
  desktop: [existsSync(binary), `${binary}, which \`cargo build\` makes, or another binary in GREENFLAG`],
  chromium: [chromiumPath !== undefined, "chromium on PATH, or its path in CHROMIUM"],
  pdftotext: [onPath(["pdftotext"]) !== undefined, "pdftotext on PATH, which is one of Poppler's tools"],
  firefox: [firefoxPath !== undefined, "firefox-esr or firefox on PATH"],
};

/** A test that says that it is skipped where the machine lacks something. Under `CI=true` it fails instead. */
export function testWith(needs, name, body) {
  const [, lacking] = ["player", ...needs].map((need) => NEEDS[need]).find(([isThere]) => !isThere) ?? [];
  if (lacking === undefined) {
    test(name, { timeout: 300_000 }, body);
  } else if (process.env.CI === "true") {
    test(name, () => Promise.reject(new Error(`CI may skip nothing, and this needs ${lacking}`)));
  } else {
    test(name, { skip: `needs ${lacking}` }, body);
  }
}

/** Runs the desktop program, and gives what it prints. */
export function desktop(...words) {
  return execFileSync(binary, words, { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
}

/** The state after each frame on the desktop. */
export function desktopTrace(project, frames, ...options) {
  const lines = desktop("run", project, "--headless", "--frames", `${frames}`, "--trace", "-", ...options);
  return lines.trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** A new folder with these files, which lasts as long as the test. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "greenflag-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
