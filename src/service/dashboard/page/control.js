// A slider and a box for one number of a camera.

import { find, findAs, instantiate } from "./dom.js";

const KINDS = {
  exposure_ms: { name: "Exposure, ms", decimals: 1 },
  gain: { name: "Gain", decimals: 0 },
};

/** For this long after the user's last move, an answer that is on its way may be out of date. */
const HOLD_MS = 1200;

export class Control {
  /**
   * @param {import("./types.js").ControlKey} key
   * @param {(value: number | null) => Promise<void>} change Null takes the override back.
   */
  constructor(key, change) {
    this.key = key;
    this.change = change;
    this.element = instantiate("#control");
    this.slider = findAs("[type=range]", HTMLInputElement, this.element);
    this.box = findAs("[type=number]", HTMLInputElement, this.element);
    this.undo = findAs(".undo", HTMLButtonElement, this.element);
    this.dial = { value: 0, least: 0, most: 1 };
    this.heldUntilMs = 0;
    this.isTyping = false;
    this.isSending = false;
    /** @type {number | null | undefined} */
    this.unsent = undefined;

    const { name, decimals } = KINDS[key];
    this.element.dataset.key = key;
    find(".name", this.element).textContent = name;
    for (const input of [this.slider, this.box]) input.setAttribute("aria-label", name);
    this.box.step = `${10 ** -decimals}`;
    this.slider.oninput = () => {
      this.box.value = this.valueAt(this.slider.valueAsNumber).toFixed(decimals);
      this.send(this.box.valueAsNumber);
    };
    this.box.oninput = () => (this.isTyping = true);
    this.box.onblur = () => (this.isTyping = false);
    this.box.onchange = () => {
      this.isTyping = !this.box.reportValidity();
      if (!this.isTyping) this.send(this.box.valueAsNumber);
    };
    this.undo.onclick = () => this.send(null);
  }

  /** Short exposures matter most, so they get most of the slider. */
  get curve() {
    return this.key === "exposure_ms" ? 3 : 1;
  }

  /** @param {number} position */
  valueAt(position) {
    const { least, most } = this.dial;
    return least + (most - least) * (position / Number(this.slider.max)) ** this.curve;
  }

  /**
   * One change at a time, and of those that pile up only the last.
   * @param {number | null} value
   */
  async send(value) {
    this.heldUntilMs = value === null ? 0 : performance.now() + HOLD_MS;
    this.unsent = value;
    if (this.isSending) return;
    this.isSending = true;
    while (this.unsent !== undefined) {
      const next = this.unsent;
      this.unsent = undefined;
      await this.change(next);
    }
    this.isSending = false;
  }

  /**
   * @param {import("./types.js").Dial | undefined} dial
   * @param {boolean} isOverridden
   * @param {boolean} mayChange
   */
  show(dial, isOverridden, mayChange) {
    this.element.hidden = !dial;
    if (!dial) return;
    this.dial = dial;
    this.element.classList.toggle("overridden", isOverridden);
    for (const input of [this.slider, this.box, this.undo]) input.disabled = !mayChange;
    this.box.min = `${dial.least}`;
    this.box.max = `${dial.most}`;
    if (this.isTyping || this.isSending || performance.now() < this.heldUntilMs) return;
    const share = Math.max(dial.value - dial.least, 0) / (dial.most - dial.least || 1);
    this.slider.valueAsNumber = Number(this.slider.max) * share ** (1 / this.curve);
    this.box.value = dial.value.toFixed(KINDS[this.key].decimals);
  }
}
