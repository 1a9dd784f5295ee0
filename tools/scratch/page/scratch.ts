// The parts of Scratch that the page uses. Its packages have no types for them, and the names
// that start with `_` are private, so look at each of them when changing Scratch's version.

export type Value = string | number | boolean;

export interface Target {
  id: string;
  drawableID: number;
  isStage: boolean;
  isOriginal: boolean;
  x: number;
  y: number;
  direction: number;
  size: number;
  currentCostume: number;
  visible: boolean;
  draggable: boolean;
  variables: Record<string, { name: string; type: "" | "list" | "broadcast_msg"; value: Value | Value[] }>;
  soundEffects?: { pitch: number };
  getName(): string;
  getLayerOrder(): number;
  getCustomState(key: "Scratch.looks"): { text: string } | undefined;
  goToFront(): void;
  startDrag(): void;
  stopDrag(): void;
  setXY(x: number, y: number, force: boolean): void;
}

export interface Stopwatch {
  start(): void;
  timeElapsed(): number;
}

export interface Thread {
  status: number;
  updateMonitor: boolean;
  warpTimer: Stopwatch | null;
  isRecursiveCall(procedure: string): boolean;
  peekStackFrame(): { warpMode: boolean };
}

export interface Sequencer {
  timer: Stopwatch;
  stepThread(thread: Thread): void;
  stepToProcedure(thread: Thread, procedure: string): void;
}

export interface Skin {
  size: [number, number];
  _svgImage?: HTMLImageElement;
  _svgImageLoaded?: boolean;
}

export interface Renderer {
  _allSkins: (Skin | undefined)[];
  resize(width: number, height: number): void;
  setUseGpuMode(mode: "ForceCPU"): void;
  pick(x: number, y: number): number | false;
}

export interface Runtime {
  targets: Target[];
  sequencer: Sequencer;
  renderer: Renderer;
  currentStepTime: number;
  ioDevices: { mouse: { getScratchX(): number; getScratchY(): number; getIsDown(): boolean } };
  _primitives: Record<string, (...parameters: unknown[]) => unknown>;
  _step(): void;
  on(event: "QUESTION", listener: (question: string | null) => void): void;
  emit(event: "ANSWER", answer: string): void;
}

export interface VirtualMachine {
  runtime: Runtime;
  attachStorage(storage: object): void;
  attachRenderer(renderer: Renderer): void;
  attachAudioEngine(engine: object): void;
  attachV2BitmapAdapter(adapter: object): void;
  loadProject(bytes: ArrayBuffer): Promise<void>;
  postIOData(device: "keyboard" | "mouse" | "mouseWheel", data: object): void;
  greenFlag(): void;
  stopAll(): void;
}

declare global {
  interface Window {
    VirtualMachine: new () => VirtualMachine;
    ScratchRender: new (canvas: HTMLCanvasElement) => Renderer;
    ScratchStorage: { ScratchStorage: new () => object };
    ScratchSVGRenderer: { BitmapAdapter: new () => object };
    startRun: typeof import("./run.js").startRun;
  }
}
