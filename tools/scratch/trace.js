// Traces projects in real Scratch, under the rules of docs/runs.md. README.md describes the jobs.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { launch, openPage } from "./browser.js";
import { parseInput } from "./input.js";

/**
 * @typedef {object} Job
 * @property {string} project
 * @property {number} frames
 * @property {string} out
 * @property {string} [input]
 * @property {number} [seed]
 * @property {number} [timeout]
 */

/**
 * Writes each frame as it comes, so that a run that fails leaves the frames before the failure.
 * @param {import("playwright-core").Page} page
 * @param {Job} job
 */
async function writeTrace(page, job) {
  writeFileSync(job.out, "");
  const events = job.input ? parseInput(readFileSync(job.input, "utf8")) : [];
  const project = readFileSync(job.project, "base64");
  const run = await page.evaluateHandle((start) => window.startRun(start), { project, seed: job.seed ?? 1 });
  for (let frame = 1; frame <= job.frames; frame++) {
    const due = events.filter((event) => event.frame === frame);
    const line = await run.evaluate((inPage, events) => inPage.step(events), due);
    appendFileSync(job.out, `${line}\n`);
  }
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {Job} job
 */
async function runJob(browser, job) {
  const page = await openPage(browser);
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  const timeLimit = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error("time limit exceeded")), (job.timeout ?? 120) * 1000);
  });
  try {
    await Promise.race([writeTrace(page, job), timeLimit]);
  } finally {
    clearTimeout(timer);
    await page.close();
  }
}

/**
 * Playwright puts its own call's name before an error from the page, and the stack after it.
 * @param {unknown} error
 */
function describe(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^\w+\.evaluate\w*: (Error: )?|\n +at .*/g, "");
}

const browser = await launch().catch((error) => {
  console.error(describe(error));
  process.exit(2);
});
for await (const line of createInterface({ input: process.stdin })) {
  try {
    await runJob(browser, JSON.parse(line));
    console.log(JSON.stringify({ ok: true }));
  } catch (error) {
    console.log(JSON.stringify({ ok: false, error: describe(error) }));
    process.exitCode = 1;
  }
}
await browser.close();
