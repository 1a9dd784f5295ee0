// `<green-flag>`: reads its attributes, opens its project when it comes near the screen, and gives
// scripts its methods.

import { Connection, resources } from "./connection.js";
import { element } from "./dom.js";
import type { Source, Wanted } from "./opening.js";
import { type Layout, Player } from "./player.js";
import { type Lane, type State, type Value, valueOf } from "./protocol.js";
import { embedded } from "./resources.js";

/** The build puts the style sheets here. */
declare const STYLES: string;

/** A sheet that is built, and not written in a `<style>`, needs no leave of a page's security policy. */
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLES);

interface Session {
  connection: Connection;
  player: Promise<Player>;
  /** Once it is open. */
  opened?: Player;
}

export class GreenFlag extends HTMLElement {
  static observedAttributes = ["src", "starter", "variant", "variants", "seed", "input", "scene", "scripts"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #nearness = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && this.#open(), {
    rootMargin: "100% 0px",
  });
  readonly #sight = new IntersectionObserver((seen) => this.#setInSight(seen.at(-1)?.isIntersecting ?? true));
  #isInSight = true;
  #session: Session | undefined;
  #source: Source | undefined;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
  }

  /** A project or a lesson's page to play instead of `src`. */
  get source(): Source | undefined {
    return this.#source;
  }

  set source(source: Source | undefined) {
    this.#source = source;
    this.attributeChangedCallback();
  }

  /** Resolves when the first frame shows, and fails with what is wrong with the project. */
  get ready(): Promise<void> {
    return this.#open().player.then(() => undefined);
  }

  /** The frame that shows. A `frame` event comes with each. */
  get frame(): number {
    return this.#session?.opened?.playback.frame ?? 0;
  }

  async greenFlag(): Promise<void> {
    (await this.#open().player).greenFlag();
  }

  async stop(): Promise<void> {
    (await this.#open().player).stop();
  }

  async play(): Promise<void> {
    (await this.#open().player).play();
  }

  async pause(): Promise<void> {
    (await this.#open().player).pause();
  }

  /** Pauses at a frame, by replaying the run. */
  async seek(frame: number): Promise<void> {
    if (!Number.isSafeInteger(frame) || frame < 0) {
      throw new Error("a frame is a whole number, from 0");
    }
    await (await this.#open().player).seek(frame);
  }

  /** An event as an input file spells it, such as `key-down space`. It happens before the next frame. */
  async send(event: string): Promise<void> {
    await (await this.#engine()).ask("send", { event });
  }

  /** Works out a reporter for a sprite or for `Stage`. `lane` counts the stages from 0. */
  async value(sprite: string, reporter: string, lane = 0): Promise<Value> {
    return valueOf(await (await this.#engine()).ask("value", { lane, sprite, reporter }));
  }

  /** Every sprite, clone, variable and list, as a line of a trace has them. */
  async state(lane = 0): Promise<State> {
    return (await this.#engine()).ask("trace", { lane });
  }

  /** The text of an input file that replays the run up to the frame that shows. */
  async recording(): Promise<string> {
    return (await (await this.#engine()).ask("recording", {})).text;
  }

  override focus(): void {
    this.#session?.opened?.focus();
  }

  connectedCallback(): void {
    // A script may have opened it before putting it on the page.
    if (!this.#session || !this.#root.hasChildNodes()) {
      this.#showMessage("Loading…", "status");
    }
    // The engine is most of the wait, so it is asked for before the page has been laid out.
    resources.module().catch(() => undefined);
    this.#nearness.observe(this);
    this.#sight.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    this.#sight.disconnect();
    this.#close();
  }

  attributeChangedCallback(): void {
    if (this.#session) {
      this.#close();
      this.#open();
    }
  }

  async #engine(): Promise<Connection> {
    const { connection, player } = this.#open();
    await player;
    return connection;
  }

  #setInSight(isInSight: boolean): void {
    this.#isInSight = isInSight;
    if (this.#session?.opened) {
      this.#session.opened.playback.isInSight = isInSight;
    }
  }

  #close(): void {
    this.#session?.connection.close();
    this.#session?.opened?.close();
    this.#session = undefined;
  }

  #open(andPlay = this.hasAttribute("autostart")): Session {
    if (!this.#session) {
      const connection = new Connection();
      this.#session = { connection, player: this.#load(connection, andPlay) };
      this.#session.player.catch((error: unknown) => this.#fail(connection, error));
    }
    return this.#session;
  }

  async #load(connection: Connection, andPlay: boolean): Promise<Player> {
    const lanes = await connection.open(await this.#wanted());
    const player = new Player(connection, lanes, this.#layout(lanes), {
      fail: (error) => this.#fail(connection, error),
      reopen: (play) => {
        this.#close();
        this.#open(play).player.then((opened) => opened.focus(), console.warn);
      },
      showsFrame: (frame) => this.dispatchEvent(new CustomEvent("frame", { detail: frame })),
    });
    if (this.#session) {
      this.#session.opened = player;
    }
    this.#root.replaceChildren(player.element);
    player.playback.isInSight = this.#isInSight;
    await player.playback.step(0);
    if (andPlay) {
      player.play();
    }
    return player;
  }

  async #wanted(): Promise<Wanted> {
    const addresses = this.getAttribute("src")?.trim().split(/\s+/);
    const variants = this.getAttribute("variants");
    return {
      sources: this.#source === undefined ? (addresses ?? [{ content: await this.#ownText() }]) : [this.#source],
      starter: this.getAttribute("starter") ?? undefined,
      variant: this.getAttribute("variant") ?? undefined,
      variants: variants === "" || variants === "all" ? "all" : this.#listIn("variants"),
      seed: Number(this.getAttribute("seed") ?? 1),
      input: await this.#fileIn("input"),
      scene: await this.#fileIn("scene"),
      lights: this.hasAttribute("scripts"),
    };
  }

  async #ownText(): Promise<string> {
    if (document.readyState === "loading") {
      await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
    }
    const tag = this.querySelector(":not(script, pre, code)");
    if (tag) {
      const advice = 'put the project in <script type="text/plain">, or write &lt; for each <';
      throw new Error(`the browser has taken <${tag.localName} …> for a tag; ${advice}`);
    }
    if (this.textContent.trim() === "") {
      throw new Error("it has no `src`, and no project inside it");
    }
    return this.textContent;
  }

  /** The text of the file that an attribute names. */
  async #fileIn(attribute: string): Promise<string | undefined> {
    const name = this.getAttribute(attribute);
    if (name === null) {
      return undefined;
    }
    const bytes = embedded(name) ?? (await resources.read(new URL(name, document.baseURI)));
    if (!bytes) {
      throw new Error(`cannot read ${name}: it is not there`);
    }
    return new TextDecoder().decode(bytes);
  }

  /** The names in an attribute such as `a|b`. Within a name, `\|` is a bar and `\\` a backslash. */
  #listIn(attribute: string): string[] | undefined {
    const ended = this.getAttribute(attribute)?.concat("|");
    return ended?.match(/(?:\\[\\|]|[^|])*\|/g)?.map((name) => name.slice(0, -1).replaceAll(/\\([\\|])/g, "$1"));
  }

  #layout(lanes: Lane[]): Layout {
    const labels = this.#listIn("labels") ?? [];
    return {
      title: this.getAttribute("label") ?? "",
      captions: lanes.map((lane, at) => labels[at] ?? lane.name),
      hasScripts: this.hasAttribute("scripts"),
      hasTimeline: lanes.length > 1 || this.hasAttribute("input") || this.hasAttribute("timeline"),
      isTest: this.hasAttribute("scene"),
      frames: Math.floor(Number(this.getAttribute("frames"))) || undefined,
    };
  }

  /** What goes wrong with a project that it no longer shows is of no interest. */
  #fail(connection: Connection, error: unknown): void {
    if (connection === this.#session?.connection) {
      this.#session.opened?.close();
      const failure = error instanceof Error ? error : new Error(String(error));
      connection.close(failure);
      this.#showMessage(`This project cannot be played.\n${failure.message}`, "alert");
    }
  }

  #showMessage(text: string, role: "status" | "alert"): void {
    const box = element("div", { className: `player message ${role}`, role }, element("p", {}, text));
    box.classList.toggle("with-scripts", this.hasAttribute("scripts"));
    this.#root.replaceChildren(box);
  }
}
