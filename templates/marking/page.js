// A page of marks: its button that prints, and its replays. The player and the projects lie in the
// page as text, of which nothing is read until a replay is asked for.
"use strict";

const byId = (id) => document.getElementById(id);

byId("print").addEventListener("click", () => print());

/** Gives the player one project's files, and those of one test's run. */
function supply({ project, input, scene }) {
  const keys = { ...JSON.parse(byId("projects").textContent)[project], "test.input": input, "test.scene": scene };
  globalThis.greenflagFiles = [{
    names: Object.fromEntries(Object.keys(keys).map((name, at) => [name, at])),
    contents: Object.values(keys).map((key) => byId(`file-${key}`).textContent),
  }];
  if (!customElements.get("green-flag")) {
    document.head.append(Object.assign(document.createElement("script"), { text: byId("player").textContent }));
  }
}

function replay(button) {
  const run = JSON.parse(button.dataset.replay);
  supply(run);
  const player = document.createElement("green-flag");
  const attributes = { src: "project", input: "test.input", scene: "test.scene", seed: run.seed, frames: run.frames, scripts: "", autostart: "" };
  for (const [name, value] of Object.entries(attributes)) {
    player.setAttribute(name, value);
  }
  const names = button.closest(".card").querySelectorAll("h3 bdi");
  byId("replay-title").textContent = [...names].map((name) => name.textContent).join(": ");
  byId("replay-moment").textContent = `This is the test's own run. It stops at frame ${run.frames}, where the test failed.`;
  // The player itself shows why it cannot play.
  byId("replay-end").onclick = () => player.seek(run.frames).catch(console.warn);
  byId("replay-stage").replaceChildren(player);
  byId("replay").showModal();
}

if (byId("replay")) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-replay]");
    if (button) {
      replay(button);
    }
  });
  byId("replay-close").addEventListener("click", () => byId("replay").close());
  byId("replay").addEventListener("close", () => byId("replay-stage").replaceChildren());
}
