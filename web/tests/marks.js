// The pages that `greenflag test` writes, opened as files with no network: their links, their
// printing and their replays.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { desktop, folderWith, testWith } from "./support/machine.js";
import { assertAccessible, assertFitsItsWindow, button, call, frameOf, newPage, PHONE, until } from "./support/pages.js";

const NEEDS = ["chromium", "desktop"];

const WALKS = '@test walks sprite=Cat points=3 feedback="Keep <b>walking</b>."\nexpect <(x position) > (50)> within (30) frames\n';
const cat = (blocks) => `@sprite Cat\nwhen green flag clicked\n${blocks}\n`;
const MODEL = cat("forever\nmove (10) steps\nend");
const CLASS = {
  Ann: cat("move (10) steps"),
  Bo: MODEL,
  Cy: cat("forever\nmove (-10) steps\nend"),
  Di: cat("say [</script><b>hi]\nmove (10) steps"),
  Ed: cat("move (10) steps"),
  Flo: "no such block",
};

/** Marks a class, and opens one of its pages. Other options are those of Playwright's contexts. */
async function marked(t, tests, pupils, { open = "marks.html", ...options } = {}) {
  const files = Object.entries(pupils).map(([name, text]) => [`class/${name}.sb-text`, text]);
  const folder = folderWith(t, { "tests.sb-text": tests, "model.sb-text": MODEL, ...Object.fromEntries(files) });
  const paths = { project: "class", model: "model.sb-text", html: "marks.html", feedback: "feedback" };
  const words = Object.entries(paths).flatMap(([option, path]) => [`--${option}`, join(folder, path)]);
  assert.throws(() => desktop("test", join(folder, "tests.sb-text"), ...words), { status: 1 });
  const page = await newPage(t, { ...options, offline: true });
  await page.goto(pathToFileURL(join(folder, open)).href);
  return page;
}

/** Whether all of it lies in the window, give or take a rounding. */
function isInView(locator) {
  return locator.evaluate((it) => {
    const { top, bottom, left, right } = it.getBoundingClientRect();
    return top > -1 && left > -1 && bottom < innerHeight + 1 && right < innerWidth + 1;
  });
}

/** The text of each sheet of A4. */
async function sheets(page) {
  const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf({ format: "A4" }), encoding: "utf8" });
  return text.split("\f").slice(0, -1);
}

for (const [screen, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  testWith(NEEDS, `links lead from the table to a pupil's card, to its group and back, on a ${screen}`, async (t) => {
    const page = await marked(t, WALKS, CLASS, options);
    const target = page.locator(":target");
    const follow = (link) => link.press("Enter");
    for (const name of ["Ann", "Cy", "Di", "Ed"]) {
      const row = page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
      await follow(row.getByRole("link", { name: "fail" }));
      assert.equal(await target.locator(".who").textContent(), name);
      assert.ok(await isInView(target.locator(".who")));
      await follow(target.getByRole("link", { name: /^Its / }));
      await follow(target.getByRole("link", { name, exact: true }));
      await follow(target.getByRole("link", { name: "In the table" }));
      assert.ok(await isInView(row.locator(":target")));
    }
    const broken = await page.evaluate(() => [...document.links].filter(({ hash }) => !document.querySelector(hash)).length);
    assert.equal(broken, 0);
    assert.equal(await page.locator("b").count(), 0);
    await assertFitsItsWindow(page);
    await assertAccessible(page);
  });
}

testWith(NEEDS, "the largest group comes first, and those who pass can be hidden, with no script", async (t) => {
  const page = await marked(t, WALKS, CLASS, { javaScriptEnabled: false });
  const groups = await page.locator(".groups .names").allTextContents();
  assert.deepEqual(groups.map((names) => names.trim()), ["Ann Di Ed", "Cy"]);
  assert.match(await page.locator(".commonest").textContent(), /3 pupils.*must repeat/);
  const bo = page.getByText("Bo", { exact: true }).filter({ visible: true });
  assert.equal(await bo.count(), 2);
  await page.getByLabel("Failures only").check();
  assert.equal(await bo.count(), 0);
  assert.equal(await page.locator(".card:visible").count(), 5);
});

testWith([...NEEDS, "pdftotext"], "each pupil starts a sheet, and a card that is cut repeats its name", async (t) => {
  const tall = `when [a v] key pressed\n${"say [tall]\n".repeat(40)}\n`;
  const page = await marked(t, WALKS, { ...CLASS, Cy: `${CLASS.Cy}\n${tall.repeat(7)}` });
  const all = await sheets(page);
  const owners = all.slice(1).map((sheet) => Object.keys(CLASS).filter((name) => new RegExp(`\\b${name}\\b`).test(sheet)).join());
  assert.deepEqual([...new Set(owners)], Object.keys(CLASS));
  assert.equal(owners.filter((name) => name !== "Cy").length, 5);
  assert.ok(owners.length > 6, "Cy's card takes several sheets");
  for (const sheet of all.filter((text) => text.includes("tall"))) {
    assert.match(sheet, /Cy\s+walks/);
  }
});

testWith([...NEEDS, "pdftotext"], "a table of 28 tests stays whole on paper, and scrolls on a phone", async (t) => {
  const numbers = Array.from({ length: 28 }, (_, at) => at + 1);
  const tests = numbers.map((number) => `@test a long name for test number ${number}\nexpect <(x position) < (${number})>\n`);
  const page = await marked(t, tests.join(""), { "Maximiliane Mustermann": CLASS.Ann, Cy: CLASS.Cy }, PHONE);
  await assertFitsItsWindow(page);
  await assertAccessible(page);
  const sheet = (await sheets(page)).find((text) => text.includes("The table"));
  assert.match(sheet, new RegExp(numbers.join("\\s+")));
  assert.match(sheet, /Cy\s+28 of 28(\s+✓){28}/);
});

testWith(NEEDS, "a replay has the test's keys and scene, whatever the reader does, and stops where it fails", async (t) => {
  const test = "@test steps sprite=Cat\nset y to (70)\nset [speed v] to (2)\nmove mouse to x: (5) y: (6)\nwait (3) frames\n"
    + "change [speed v] by (1)\nhold [right arrow v] for (10) frames\nexpect <(x position) = (99)> within (32) frames\n";
  const walker = (sign) => `@variable speed = 0\n${cat(`forever\nif <key [right arrow v] pressed?> then\nchange x by ((speed) * (${sign}))\nend\nend`)}`;
  const page = await marked(t, test, { Ann: walker(1), Bo: walker(-1) });
  assert.equal(await page.evaluate(() => customElements.get("green-flag")), undefined);
  const player = page.locator("green-flag");
  const state = () => Promise.all(["(x position)", "(y position)", "(mouse x)"].map((it) => call(player, "value", "Cat", it)));
  for (const [name, x] of [["Ann", 30], ["Bo", -30]]) {
    await button(page, `Replay for ${name}, steps`).press("Enter");
    await player.locator(".stages").hover();
    await player.locator(".stages").press("ArrowRight");
    await button(player, "Play on").waitFor();
    assert.equal(await frameOf(player), 45);
    assert.deepEqual(await state(), [x, 70, 5]);

    await button(player, "Green flag").click();
    await until(() => frameOf(player), (frame) => frame !== 45);
    await button(page, "Go to that frame").click();
    await until(() => frameOf(player), 45);
    assert.deepEqual(await state(), [x, 70, 5]);
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await until(() => player.count(), 0);
  }
});

testWith(NEEDS, "a replay has a test's second click on the flag, and what it has another sprite do", async (t) => {
  const test = "@test again sprite=Cat\nwait (3) frames\nas [Dog v]\nset x to (33)\nend\nclick green flag\nwait (3) frames\nexpect <(x position) = (99)>\n";
  const page = await marked(t, test, { Ann: `${CLASS.Ann}@sprite Dog\n` });
  await button(page, "Replay for Ann, again").click();
  const player = page.locator("green-flag");
  await button(player, "Play on").waitFor();
  assert.deepEqual(await Promise.all(["Cat", "Dog"].map((name) => call(player, "value", name, "(x position)"))), [20, 33]);
});

testWith(NEEDS, "a pupil's own page reads and replays on a phone", async (t) => {
  const page = await marked(t, WALKS, CLASS, { ...PHONE, open: "feedback/Di.html" });
  assert.match(await page.locator("main").innerText(), /0 of 3 points[^]*Keep <b>walking<\/b>[^]*One way to mend it/);
  await assertFitsItsWindow(page);
  await assertAccessible(page);
  await button(page, "Watch it for Di, walks").tap();
  await until(() => page.locator(".bubble").allTextContents(), ["</script><b>hi"]);
  assert.equal(await page.locator("b").count(), 0);
});
