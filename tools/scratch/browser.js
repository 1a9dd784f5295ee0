// Headless Chromium, with a page that holds Scratch and reaches no network.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const FOLDER = fileURLToPath(new URL(".", import.meta.url));
// Modules need an origin. This one names no machine: its files are handed over from FOLDER.
const ORIGIN = "https://runner.invalid";
const PROGRAMS = ["chromium", "chromium-browser", "google-chrome"];

function findChromium() {
  if (process.env.CHROMIUM) {
    return process.env.CHROMIUM;
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)));
  const found = paths.find((path) => existsSync(path));
  if (!found) {
    throw new Error(`none of ${PROGRAMS.join(", ")} is on PATH; install Chromium, or set CHROMIUM to its path`);
  }
  return found;
}

export async function launch() {
  return chromium.launch({
    executablePath: findChromium(),
    // Chromium refuses to start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      // Drawing in software gives the same pixels whatever the graphics card is.
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-accelerated-2d-canvas",
      "--host-resolver-rules=MAP * ~NOTFOUND",
    ],
  });
}

/** @param {import("playwright-core").Route} route */
function serve(route) {
  const url = new URL(route.request().url());
  const path = join(FOLDER, url.pathname);
  if (url.origin !== ORIGIN || !existsSync(path)) {
    return route.abort();
  }
  return route.fulfill({ path });
}

/**
 * Each page has a context of its own, so nothing of one run reaches the next.
 * @param {import("playwright-core").Browser} browser
 */
export async function openPage(browser) {
  const page = await browser.newPage({ offline: true, locale: "en-US", timezoneId: "UTC" });
  await page.route("**/*", serve);
  await page.goto(`${ORIGIN}/page/index.html`);
  return page;
}
