// The panel beside the stage: one sprite's scripts, which light up, and whose numbers can be changed.

import { BlockBuilder } from "./blocks.js";
import { element } from "./dom.js";
import type { Lane, NumberId, Scripts, View } from "./protocol.js";

/** What the panel asks of its player. */
export interface ScriptSource {
  scripts(lane: number, target: number): Promise<Scripts | undefined>;
  edit(lane: number, id: NumberId, text: string): void;
  revert(): void;
  /** Whoever has changed a number wants to try it at once. */
  focusStage(): void;
}

export class ScriptPanel {
  readonly element = element("div", { className: "scripts" });
  readonly #tabs = element("div", { className: "tabs", role: "group", ariaLabel: "Sprites" });
  readonly #sheet = element("div", { className: "sheet", tabIndex: 0, role: "group", ariaLabel: "Scripts" });
  readonly #undo = element("button", { type: "button", className: "undo", hidden: true }, "Undo my changes");
  readonly #lanes: Lane[];
  readonly #source: ScriptSource;
  /** What each changed number was at first, by its lane and its id. */
  readonly #originals = new Map<string, string>();
  #lane = 0;
  #target: number | undefined;
  #lines = new Map<string, HTMLElement>();
  #lit = new Set<string>();

  /** `captions` has one for each lane. */
  constructor(lanes: Lane[], captions: string[], source: ScriptSource) {
    this.#lanes = lanes;
    this.#source = source;
    const head = element("div", { className: "head" }, this.#tabs, this.#undo);
    if (lanes.length > 1) {
      const menu = element("select", { ariaLabel: "Variant" }, ...captions.map((caption) => new Option(caption)));
      menu.addEventListener("change", () => this.#chooseLane(menu.selectedIndex));
      head.prepend(menu);
    }
    this.#undo.addEventListener("click", () => {
      this.#originals.clear();
      this.#undo.hidden = true;
      source.revert();
      source.focusStage();
      void this.#fill();
    });
    this.element.append(head, this.#sheet);
    this.#chooseLane(0);
  }

  #chooseLane(lane: number): void {
    const { targets, isRightToLeft } = this.#lanes[lane] as Lane;
    this.#lane = lane;
    this.#sheet.dir = isRightToLeft ? "rtl" : "ltr";
    const tabs = targets.map(({ index, name }) => {
      const tab = element("button", { type: "button", value: `${index}` }, element("bdi", {}, name));
      tab.addEventListener("click", () => this.#chooseTarget(index));
      return tab;
    });
    this.#tabs.replaceChildren(...tabs);
    this.#chooseTarget((targets.find(({ index }) => index === this.#target) ?? targets[0])?.index);
  }

  #chooseTarget(target: number | undefined): void {
    this.#target = target;
    for (const tab of this.#tabs.querySelectorAll("button")) {
      tab.ariaPressed = `${tab.value === `${target}`}`;
    }
    void this.#fill();
  }

  async #fill(): Promise<void> {
    const lane = this.#lane;
    const found = this.#target === undefined ? undefined : await this.#source.scripts(lane, this.#target);
    if (!found) {
      this.#sheet.replaceChildren(element("p", {}, "There are no scripts yet."));
      return;
    }
    const builder = new BlockBuilder(found.otherwise, (id, text, label) => this.#numberBox(lane, id, text, label));
    this.#sheet.replaceChildren(...found.scripts.map((script) => builder.stack(script, "stack script")));
    if (found.leftOut > 0) {
      this.#sheet.append(element("p", {}, `${found.leftOut} more would be too much for this page.`));
    }
    this.#lines = builder.lines;
    this.#lit = new Set();
  }

  #numberBox(lane: number, id: NumberId, text: string, label: string): HTMLInputElement {
    const key = `${lane} ${id.join()}`;
    const box = element("input", { className: "number", value: text, ariaLabel: label, dir: "ltr", autocomplete: "off" });
    const fit = () => (box.style.width = `${Math.max(box.value.length, 1) + 2.4}ch`);
    const markChange = () => box.classList.toggle("changed", (this.#originals.get(key) ?? box.value) !== box.value);
    let current = text;
    box.addEventListener("input", fit);
    box.addEventListener("focus", () => box.select());
    box.addEventListener("keydown", ({ key: pressed }) => pressed === "Enter" && this.#source.focusStage());
    box.addEventListener("change", () => {
      const typed = box.value.trim().replace(",", ".").replace("−", "-");
      if (typed !== "" && Number.isFinite(Number(typed))) {
        this.#originals.set(key, this.#originals.get(key) ?? current);
        current = typed;
        this.#undo.hidden = false;
        this.#source.edit(lane, id, typed);
      }
      box.value = current;
      fit();
      markChange();
    });
    fit();
    markChange();
    return box;
  }

  light({ lanes }: View): void {
    const lit = new Set(lanes[this.#lane]?.lit);
    for (const id of [...this.#lit, ...lit]) {
      if (lit.has(id) !== this.#lit.has(id)) {
        this.#lines.get(id)?.classList.toggle("lit", lit.has(id));
      }
    }
    this.#lit = lit;
  }
}
