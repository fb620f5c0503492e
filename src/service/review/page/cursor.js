// Which frame is shown. One question is under way at a time, and the latest wish wins.

import { getMoment } from "./questions.js";

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {import("./types.js").Moment} Moment */

/** So that a key that was held down does not run on for long. */
const MAX_WAITING_STEPS = 4;
const PLAY_INTERVAL_MS = 50;

export class Cursor {
  /**
   * @param {(moment: Moment) => Promise<void>} onMoment
   * @param {(error: unknown) => void} onError
   * @param {() => void} onPlayOrPause
   */
  constructor(onMoment, onError, onPlayOrPause) {
    this.onMoment = onMoment;
    this.onError = onError;
    this.onPlayOrPause = onPlayOrPause;
    /** @type {Moment | null} */
    this.moment = null;
    /** @type {(() => Choice)[]} */
    this.wishes = [];
    this.isBusy = false;
    this.player = 0;
    this.lengthUs = 0;
    this.lastSeekMs = -Infinity;
  }

  get positionUs() {
    return this.moment?.position_us ?? 0;
  }

  /** @param {Choice} choice */
  go(choice) {
    this.pause();
    this.wishes = [];
    if (this.moment) this.lastSeekMs = performance.now();
    this.wish(() => choice);
  }

  /** @param {Partial<Choice>} change To the choice of the frame that is shown by then. */
  step(change) {
    this.pause();
    this.wish(() => ({
      camera: this.moment?.camera ?? "",
      ...change,
      position_us: this.positionUs + (change.position_us ?? 0),
    }));
  }

  playOrPause() {
    if (this.player) return this.pause();
    const fromUs = this.positionUs < this.lengthUs ? this.positionUs : 0;
    const startMs = performance.now();
    this.player = window.setInterval(() => {
      const position_us = fromUs + 1e3 * (performance.now() - startMs);
      if (position_us >= this.lengthUs) return this.go({ position_us: this.lengthUs });
      if (!this.isBusy) this.wish(() => ({ position_us, camera: this.moment?.camera ?? "" }));
    }, PLAY_INTERVAL_MS);
    this.onPlayOrPause();
  }

  pause() {
    clearInterval(this.player);
    this.player = 0;
    this.onPlayOrPause();
  }

  /** @param {() => Choice} wish */
  async wish(wish) {
    if (this.wishes.length < MAX_WAITING_STEPS) this.wishes.push(wish);
    if (this.isBusy) return;
    this.isBusy = true;
    for (let next; (next = this.wishes.shift()); ) {
      try {
        this.moment = await getMoment(next());
        await this.onMoment(this.moment);
      } catch (error) {
        this.pause();
        this.onError(error);
      }
    }
    this.isBusy = false;
  }
}
