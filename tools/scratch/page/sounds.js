// An audio engine that makes no sound. It only tells Scratch, by the run's clock, when one ends.

/**
 * @import { Clock } from "./clock.js"
 * @import { Target } from "./scratch.js"
 * @typedef {{ assetId?: string, rate?: number, sampleCount?: number, data: Uint8Array }} SoundFile
 * @typedef {{ id: string, buffer: { sampleRate: number, length: number } }} Sound
 */

/** @param {Target} target */
function speedOf(target) {
  return 2 ** ((target.soundEffects?.pitch ?? 0) / 120);
}

/** The sounds of a sprite and its clones. */
class Bank {
  #clock;
  /** @type {Map<string, number>} */
  #milliseconds = new Map();
  /** @type {Map<string, { target: Target, speed: number, due: number, timer: number, end: () => void }>} */
  #playing = new Map();

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  /** @param {Sound} sound */
  addSoundPlayer({ id, buffer }) {
    this.#milliseconds.set(id, (buffer.length / buffer.sampleRate) * 1000);
  }

  /**
   * @param {Target} target
   * @param {string} id
   * @returns {Promise<void>} Resolves when the sound ends, is stopped or is started again.
   */
  playSound(target, id) {
    this.#playing.get(id)?.end();
    const speed = speedOf(target);
    const length = (this.#milliseconds.get(id) ?? 0) / speed;
    return new Promise((resolve) => {
      const end = () => {
        this.#clock.cancel(play.timer);
        this.#playing.delete(id);
        resolve();
      };
      const play = { target, speed, due: this.#clock.now + length, timer: this.#clock.after(length, end), end };
      this.#playing.set(id, play);
    });
  }

  /**
   * @param {Target} target
   * @param {string} id
   */
  stop(target, id) {
    const play = this.#playing.get(id);
    if (play?.target === target) {
      play.end();
    }
  }

  /** @param {Target} target */
  stopAllSounds(target) {
    for (const id of this.#playing.keys()) {
      this.stop(target, id);
    }
  }

  /**
   * A change of pitch stretches what is left of the target's sounds.
   * @param {Target} target
   */
  setEffects(target) {
    const speed = speedOf(target);
    for (const play of this.#playing.values()) {
      if (play.target !== target || play.speed === speed) {
        continue;
      }
      const left = ((play.due - this.#clock.now) * play.speed) / speed;
      this.#clock.cancel(play.timer);
      play.timer = this.#clock.after(left, play.end);
      play.due = this.#clock.now + left;
      play.speed = speed;
    }
  }

  dispose() {}
}

export class SilentAudio {
  #clock;
  #count = 0;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  createBank() {
    return new Bank(this.#clock);
  }

  getLoudness() {
    return -1;
  }

  /**
   * @param {SoundFile} file
   * @returns {Promise<Sound>}
   */
  async decodeSoundPlayer({ assetId, rate, sampleCount, data }) {
    if (assetId === undefined) {
      // This is a drum or an instrument. While one is loading, its blocks only take their time.
      return new Promise(() => {});
    }
    this.#count += 1;
    const id = `sound ${this.#count}`;
    if (rate && sampleCount !== undefined) {
      return { id, buffer: { sampleRate: rate, length: sampleCount } };
    }
    const decoder = new OfflineAudioContext({ length: 1, sampleRate: 48_000 });
    return { id, buffer: await decoder.decodeAudioData(data.slice().buffer) };
  }
}
