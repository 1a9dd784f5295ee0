// Gives Scratch what the user does. Dragging, sliders and the answer box belong to Scratch's
// editor and not to its VM, so their part is played here.

/** @import { Target, VirtualMachine } from "./scratch.js" */

export const WIDTH = 480;
export const HEIGHT = 360;
/** Scratch ignores a mouse coordinate of exactly 0, so the canvas's edge is a little further in. */
const EDGE = 1e-6;

export class User {
  #vm;
  /** From the canvas's top left. */
  #pointer = { x: WIDTH / 2, y: HEIGHT / 2 };
  /** @type {{ target: Target, offsetX: number, offsetY: number } | undefined} */
  #held;
  /** @type {string[]} */
  #answers = [];
  #isAsked = false;

  /** @param {VirtualMachine} vm */
  constructor(vm) {
    this.#vm = vm;
    this.#postMouse({});
    vm.runtime.on("QUESTION", (question) => {
      this.#isAsked = question !== null;
    });
  }

  /** @param {import("../input.js").Action} action */
  act(action) {
    switch (action.kind) {
      case "key":
        return this.#vm.postIOData("keyboard", { key: action.key, isDown: action.isDown });
      case "move":
        return this.#move(action.x, action.y);
      case "button":
        return this.#press(action.isDown);
      case "wheel":
        return this.#vm.postIOData("mouseWheel", { deltaY: action.deltaY });
      case "drag":
        return this.#pickUp();
      case "slider":
        return this.#slide(action.label, action.value);
      case "answer":
        this.#answers.push(action.text);
        return this.giveAnswers();
      case "green-flag":
        return this.#vm.greenFlag();
      case "stop":
        return this.#vm.stopAll();
    }
  }

  giveAnswers() {
    while (this.#isAsked) {
      const answer = this.#answers.shift();
      if (answer === undefined) {
        return;
      }
      // If another question is waiting, Scratch asks it before `emit` returns.
      this.#isAsked = false;
      this.#vm.runtime.emit("ANSWER", answer);
    }
  }

  /** @param {{ isDown?: boolean, wasDragged?: boolean }} button */
  #postMouse(button) {
    this.#vm.postIOData("mouse", { ...this.#pointer, ...button, canvasWidth: WIDTH, canvasHeight: HEIGHT });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #move(x, y) {
    this.#pointer = { x: WIDTH / 2 + x || EDGE, y: HEIGHT / 2 - y || EDGE };
    this.#postMouse({});
    const held = this.#stillHeld();
    if (held) {
      const { mouse } = this.#vm.runtime.ioDevices;
      held.target.setXY(mouse.getScratchX() + held.offsetX, mouse.getScratchY() + held.offsetY, true);
    }
  }

  /** @param {boolean} isDown */
  #press(isDown) {
    const held = this.#stillHeld();
    this.#postMouse({ isDown, wasDragged: held !== undefined });
    if (!isDown) {
      held?.target.stopDrag();
      this.#held = undefined;
    }
  }

  /** A clone can be deleted while it is dragged. */
  #stillHeld() {
    return this.#held && this.#vm.runtime.targets.includes(this.#held.target) ? this.#held : undefined;
  }

  #pickUp() {
    const { renderer, targets, ioDevices } = this.#vm.runtime;
    const { mouse } = ioDevices;
    const picked = renderer.pick(this.#pointer.x, this.#pointer.y);
    const target = targets.find((candidate) => candidate.drawableID === picked);
    if (!target?.draggable || !mouse.getIsDown() || this.#stillHeld()) {
      return;
    }
    this.#held = { target, offsetX: target.x - mouse.getScratchX(), offsetY: target.y - mouse.getScratchY() };
    target.goToFront();
    target.startDrag();
  }

  /**
   * @param {string} label
   * @param {number} value
   */
  #slide(label, value) {
    for (const target of this.#vm.runtime.targets) {
      const owner = target.isStage ? "" : `${target.getName()}: `;
      for (const variable of Object.values(target.variables)) {
        if (target.isOriginal && variable.type === "" && owner + variable.name === label) {
          variable.value = value;
          return;
        }
      }
    }
    throw new Error(`no variable has the label \`${label}\``);
  }
}
