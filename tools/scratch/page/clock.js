// The page's time, which stands still during a frame.

const FIRST_DATE = Date.UTC(2025, 0, 1);

/** Resolves once the promises that are already settled have run all their reactions. */
export function settle() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

export class Clock {
  /** Milliseconds since the green flag. */
  now = 0;
  /** @type {Map<number, { due: number, action: () => void }>} */
  #timers = new Map();
  #lastId = 0;

  takeOverDate() {
    const now = () => FIRST_DATE + this.now;
    Date.now = now;
    window.Date = new Proxy(Date, {
      construct: (RealDate, parts) => Reflect.construct(RealDate, parts.length > 0 ? parts : [now()]),
    });
  }

  /** Loading a project needs real timers, so this comes after it. */
  takeOverTimers() {
    Object.assign(window, {
      // A browser takes the delay as a 32-bit integer.
      setTimeout: (/** @type {() => void} */ action, delay = 0) => this.after(Math.max(0, delay | 0), action),
      clearTimeout: (/** @type {number} */ id) => this.cancel(id),
    });
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  after(delay, action) {
    this.#lastId += 1;
    this.#timers.set(this.#lastId, { due: this.now + delay, action });
    return this.#lastId;
  }

  /** @param {number} id */
  cancel(id) {
    this.#timers.delete(id);
  }

  /**
   * Fires the timers that are due by then, the earliest first.
   * @param {number} time
   */
  async moveTo(time) {
    this.now = time;
    const timers = [...this.#timers].sort(([, one], [, other]) => one.due - other.due);
    for (const [id, { due, action }] of timers) {
      // An earlier timer's action may have cancelled this one.
      if (due <= time && this.#timers.delete(id)) {
        action();
        await settle();
      }
    }
  }
}
