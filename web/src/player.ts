// An open project on the page: its stages, buttons and scripts, joined to its engine.

import type { Connection } from "./connection.js";
import { element, icon } from "./dom.js";
import { followKeyboard, keypad } from "./keys.js";
import { Playback } from "./playback.js";
import type { Action, Lane } from "./protocol.js";
import { ScriptPanel } from "./scripts.js";
import { Speaker } from "./speaker.js";
import { Stage } from "./stage.js";
import { Toolbar } from "./toolbar.js";
import type { Sight } from "./worker.js";

export interface Layout {
  title: string;
  /** One for each lane. */
  captions: string[];
  hasScripts: boolean;
  hasTimeline: boolean;
  /** Whether it replays a test, which the user can only watch until its last frame. */
  isTest: boolean;
  /** How long the input that it replays is. */
  frames: number | undefined;
}

/** What a player asks of the element that holds it. */
export interface Owner {
  fail(error: unknown): void;
  /** Opens the project again with a fresh engine. */
  reopen(andPlay: boolean): void;
  showsFrame(frame: number): void;
}

/** An engine that has been at one frame for this long is ended by the flag and by Stop. */
const STUCK_MILLISECONDS = 1000;
/** The pixels that all stages have together: enough for a full screen, and still quick to paint. */
const MOST_PIXELS = 1440 * 1080;
const MOST_ANNOUNCED = 5;

export class Player {
  readonly element = element("div", { className: "player" });
  readonly playback: Playback;
  readonly #connection: Connection;
  readonly #owner: Owner;
  readonly #layout: Layout;
  readonly #stages: Stage[];
  readonly #area = element("div", { className: "stages", tabIndex: 0, role: "application" });
  readonly #start = element("button", { type: "button", className: "start", ariaLabel: "Start" }, icon("flag"));
  readonly #announcer = element("div", { className: "unseen", role: "log" });
  readonly #toolbar: Toolbar;
  readonly #scripts: ScriptPanel | undefined;
  readonly #speaker = new Speaker();
  readonly #hasSound: boolean;
  readonly #resizes = new ResizeObserver(() => this.#redraw());
  #isSilent = false;
  #isRunning = false;
  #hasFault = false;
  #length = 0;
  #hasOfferedBox = false;

  constructor(connection: Connection, lanes: Lane[], layout: Layout, owner: Owner) {
    this.#connection = connection;
    this.#owner = owner;
    this.#layout = layout;
    this.#hasSound = lanes[0]?.hasSound ?? false;
    this.playback = new Playback(connection, {
      width: () => this.#width(),
      wantsSound: () => this.#hasSound,
      show: (sight, width) => this.#show(sight, width),
      fail: owner.fail,
    });
    this.playback.pauseAt = layout.frames;
    const act = (action: Action) => this.#act(action);
    const captions = lanes.length > 1 ? layout.captions : [undefined];
    this.#stages = captions.map((caption) => new Stage(caption, act, () => this.focus()));
    this.#toolbar = this.#makeToolbar();
    this.#scripts = layout.hasScripts ? this.#makeScripts(lanes) : undefined;

    this.#area.ariaLabel = `${layout.title || "The project"}: it takes keys while it has the focus`;
    this.#area.style.setProperty("--columns", `${lanes.length <= 3 ? lanes.length : Math.ceil(Math.sqrt(lanes.length))}`);
    this.#area.style.setProperty("--count", `${lanes.length}`);
    this.#area.append(...this.#stages.map((stage) => stage.element));
    followKeyboard(this.#area, () => this.playback.isPlaying, act);
    this.#start.addEventListener("click", () => this.#byUser(() => this.greenFlag()));
    const keys = keypad([...new Set(lanes.flatMap((lane) => lane.keys))], act);
    const board = element("div", { className: "board" }, this.#area, this.#start);
    const parts = [this.#toolbar.element, board, this.#toolbar.timeline, keys, this.#announcer];
    const run = element("div", { className: "run" }, ...parts);
    run.addEventListener("click", (event) => this.#keepKeys(event));
    this.element.append(run, this.#scripts?.element ?? "");
    this.element.classList.toggle("several", lanes.length > 1);
    this.element.classList.toggle("with-scripts", layout.hasScripts);
    this.#resizes.observe(this.#area);
  }

  #makeToolbar(): Toolbar {
    const toolbar = new Toolbar(this.#layout.title, this.#hasSound, {
      greenFlag: () => this.#byUser(() => this.greenFlag()),
      stop: () => this.stop(),
      togglePause: () => (this.playback.isPlaying ? this.pause() : this.#byUser(() => this.play())),
      toggleSound: () => {
        this.#isSilent = !this.#isSilent;
        this.#wakeSpeaker();
        this.#showState();
      },
      toggleFullScreen: () => {
        const toggled = this.element.matches(":fullscreen") ? document.exitFullscreen() : this.element.requestFullscreen();
        toggled.then(() => this.focus(), console.warn);
      },
      seek: (frame) => void this.seek(frame).catch(this.#owner.fail),
      saveRecording: () => void this.#saveRecording().catch(this.#owner.fail),
    });
    toolbar.timeline.hidden = !this.#layout.hasTimeline;
    return toolbar;
  }

  #makeScripts(lanes: Lane[]): ScriptPanel {
    const playAfresh = (changed: Promise<object>) => {
      this.#wakeSpeaker();
      changed.then(() => this.play(), this.#owner.fail);
    };
    return new ScriptPanel(lanes, this.#layout.captions, {
      scripts: (lane, target) => this.#connection.ask("scripts", { lane, target }).catch((error: unknown) => void this.#owner.fail(error)),
      edit: (lane, number, text) => playAfresh(this.#connection.ask("edit", { lane, number, text })),
      focusStage: () => this.focus(),
      revert: () => {
        this.#reopenIfStuck(true);
        playAfresh(this.#connection.ask("revert", {}));
      },
    });
  }

  /** A click that starts the project also gives it the keys and lets it sound. */
  #byUser(start: () => void): void {
    this.#wakeSpeaker();
    this.focus();
    start();
  }

  #wakeSpeaker(): void {
    if (this.#hasSound) {
      this.#speaker.wake();
    }
  }

  /** Whoever clicks a button or a slider in the middle of a game wants the next key to go to the game. */
  #keepKeys(click: MouseEvent): void {
    const isByPointer = click.detail > 0;
    // The target itself may be an icon that the click has just replaced.
    const isControl = (part: EventTarget) => part instanceof Element && part.matches(".toolbar button, .monitor input");
    if (isByPointer && click.composedPath().some(isControl)) {
      this.focus();
    }
  }

  #reopenIfStuck(andPlay: boolean): void {
    this.#connection.ifBusyFor(STUCK_MILLISECONDS, () => this.#owner.reopen(andPlay));
  }

  #act(action: Action): void {
    if (action.kind === "pointerDown" || action.kind === "keyDown") {
      this.#wakeSpeaker();
    }
    if (this.#isWatched()) {
      return;
    }
    // While it stands still, only letting go counts, and what is entered on the stage.
    if (this.playback.isPlaying || ["keyUp", "pointerUp", "blur", "answer", "slider"].includes(action.kind)) {
      this.playback.act(action);
    }
    if (action.kind === "answer") {
      // The next question may come in the very next frame.
      this.#hasOfferedBox = false;
      this.play();
    }
  }

  /** A pointer that crossed the stage would make the run another than the one that has failed. */
  #isWatched(): boolean {
    return this.#layout.isTest && this.playback.frame <= (this.#layout.frames ?? 0);
  }

  focus(): void {
    this.#area.focus({ preventScroll: true });
  }

  greenFlag(): void {
    if (this.#hasFault) {
      return this.#owner.reopen(true);
    }
    this.#reopenIfStuck(true);
    if (this.#layout.isTest && this.playback.frame > 0) {
      return void this.seek(0).then(() => this.play(), this.#owner.fail);
    }
    // A run starts with its flag clicked.
    if (this.playback.frame > 0) {
      this.playback.act({ kind: "greenFlag" });
    }
    this.play();
  }

  stop(): void {
    this.#reopenIfStuck(false);
    if (this.#isWatched()) {
      this.pause();
    } else if (this.playback.frame > 0 || this.playback.isPlaying) {
      this.playback.act({ kind: "stop" });
      this.play();
    }
  }

  play(): void {
    this.#wakeSpeaker();
    this.playback.isPlaying = true;
    this.#showState();
  }

  pause(): void {
    this.playback.isPlaying = false;
    this.#showState();
  }

  seek(frame: number): Promise<void> {
    this.playback.isPlaying = false;
    return this.playback.seek(frame);
  }

  close(): void {
    this.playback.isPlaying = false;
    this.#resizes.disconnect();
    this.#speaker.close();
  }

  async #saveRecording(): Promise<void> {
    const { text } = await this.#connection.ask("recording", {});
    const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
    element("a", { href, download: "run.input" }).click();
  }

  #width(): number {
    const shown = (this.#stages[0]?.canvas.clientWidth || 480) * devicePixelRatio;
    const most = Math.sqrt(((MOST_PIXELS / this.#stages.length) * 4) / 3);
    // The height is then a whole number too.
    return 4 * Math.max(1, Math.round(Math.min(shown, most) / 4));
  }

  #redraw(): void {
    if (!this.playback.isPlaying && !this.#connection.isBusy) {
      this.playback.step(0).catch(this.#owner.fail);
    }
  }

  #show({ view, pictures, sound }: Sight, width: number): void {
    pictures.forEach((pixels, lane) => this.#stages[lane]?.paint(pixels, width));
    const boxes = view.lanes.map((lane, at) => this.#stages[at]?.show(lane));
    // A question takes the focus from the stage, once, and from nothing else on the page.
    const box = boxes.find((open) => open !== undefined);
    if (box && !this.#hasOfferedBox && !this.#isWatched() && this.playback.isPlaying && this.#area.matches(":focus")) {
      box.focus({ preventScroll: true });
    }
    this.#hasOfferedBox = box !== undefined;
    this.#scripts?.light(view);
    this.#announce(view.speech);
    if (!this.#isSilent) {
      this.#speaker.play(sound);
    }
    this.#isRunning = view.frame > 0 && view.lanes.some((lane) => lane.isRunning);
    this.#hasFault = view.lanes.some((lane) => lane.fault !== null);
    this.#length = Math.max(view.frontier, this.#layout.frames ?? 0);
    this.#showState();
    this.#owner.showsFrame(view.frame);
    // It may have been resized while the engine was busy.
    if (!this.playback.isPlaying && width !== this.#width()) {
      this.#redraw();
    }
  }

  #showState(): void {
    const { isPlaying, frame } = this.playback;
    const isWaiting = !isPlaying && frame === 0;
    this.#start.hidden = !isWaiting;
    this.element.classList.toggle("playing", isPlaying);
    const isPaused = !isPlaying && !isWaiting;
    this.#toolbar.show({ isPaused, isRunning: this.#isRunning, isSilent: this.#isSilent, frame, length: this.#length });
  }

  /** A loop may say one thing on every frame, and that is read out once. */
  #announce(speech: string[]): void {
    const lines = this.#announcer;
    for (const line of speech) {
      const isRecent = [...lines.children].slice(-speech.length).some((said) => said.textContent === line);
      if (!isRecent) {
        lines.append(element("p", {}, line));
      }
    }
    while (lines.children.length > MOST_ANNOUNCED) {
      lines.firstElementChild?.remove();
    }
  }
}
