// What the engine is asked and what it answers. `src/player` in the Rust source has the same.

export type Bytes = Uint8Array<ArrayBuffer>;

/** A target, the start and end of one of its blocks in the text, and a slot of that block. */
export type NumberId = [number, number, number, number];

export interface Opening {
  sources: string[];
  starter: string | null;
  variants: "default" | "all" | string[];
  seed: number;
  input: string | null;
  scene: string | null;
  lights: boolean;
}

export type Action =
  | { kind: "keyDown"; code: string; key: string; repeat: boolean }
  | { kind: "keyUp"; code: string }
  | { kind: "pointerMove" | "pointerDown"; x: number; y: number }
  | { kind: "slider"; label: string; value: number }
  | { kind: "answer"; text: string }
  | { kind: "blur" | "pointerUp" | "greenFlag" | "stop" };

/** Each request that is answered in JSON, with what it takes and what it gives. */
export interface Requests {
  file: [{ name: string }, object];
  noFile: [{ name: string }, object];
  resource: [{ name: string }, object];
  open: [Opening, Opened];
  act: [{ action: Action }, object];
  send: [{ event: string }, object];
  step: [{ frames: number; sound: boolean }, { fault: string | null }];
  seek: [{ frame: number }, object];
  view: [object, View];
  trace: [{ lane: number }, State];
  value: [{ lane: number; sprite: string; reporter: string }, Reported];
  recording: [object, { text: string }];
  scripts: [{ lane: number; target: number }, Scripts];
  edit: [{ lane: number; number: NumberId; text: string }, object];
  revert: [object, object];
}

export type Opened = { lanes: Lane[] } | { needs: { files: string[]; resources: string[] } };

/** One of the variants that are shown side by side. */
export interface Lane {
  name: string;
  isRightToLeft: boolean;
  /** Those that have scripts, the busiest first. */
  targets: { index: number; name: string }[];
  /** By their names in Scratch. */
  keys: string[];
  hasSound: boolean;
  lastLine: number;
}

export interface View {
  frame: number;
  /** The last frame that has ever run. */
  frontier: number;
  hasChanged: boolean;
  speech: string[];
  lanes: LaneView[];
}

export interface LaneView {
  bubbles: Bubble[];
  monitors: Monitor[];
  /** Empty where a sprite asks in its bubble. */
  question: string | null;
  /** The ids of the blocks that are running. */
  lit: string[];
  isRunning: boolean;
  fault: string | null;
}

/** Places are in steps from the stage's top left. */
export interface Bubble {
  sprite: string;
  text: string;
  isThought: boolean;
  onLeft: boolean;
  left: number;
  right: number;
  bottom: number;
}

export interface Monitor {
  label: string;
  look: "normal" | "large" | "slider" | "list";
  color: string;
  corner: [number, number] | null;
  size: [number, number] | null;
  slider: { min: number; max: number; whole: boolean };
  /** Its value, or a list's first items. */
  texts: string[];
  length: number;
}

export interface Scripts {
  scripts: Block[][];
  leftOut: number;
  /** The word for `else`. */
  otherwise: string;
}

export interface Block {
  id: string;
  color: string;
  isHat: boolean;
  isCap: boolean;
  tokens: Token[];
  bodies: Block[][];
}

export type Token =
  | { kind: "words" | "text" | "menu"; text: string }
  | { kind: "number"; text: string; id: NumberId }
  | { kind: "icon"; icon: "flag" | "turn-right" | "turn-left" }
  | { kind: "color"; color: string }
  | { kind: "empty" }
  | { kind: "reporter" | "condition" | "prototype"; color: string; tokens: Token[] };

export interface Reported {
  kind: "number" | "boolean" | "string";
  text: string;
}

export type Value = number | boolean | string;

export function valueOf({ kind, text }: Reported): Value {
  switch (kind) {
    case "number":
      return Number(text);
    case "boolean":
      return text === "true";
    case "string":
      return text;
  }
}

/** A line of a trace. The manual's page on runs has each field. */
export interface State {
  frame: number;
  targets: TargetState[];
}

export interface TargetState {
  name: string;
  costume: number;
  variables: Record<string, Value>;
  lists: Record<string, Value[]>;
  x?: number;
  y?: number;
  direction?: number;
  size?: number;
  visible?: boolean;
  [field: string]: unknown;
}
