// A figure of each camera over the last minute.

import { findAs, svg } from "./dom.js";
import { roundUp } from "./geometry.js";

/**
 * @typedef {object} Reading
 * @property {string} key Of the line that it belongs to.
 * @property {string} color
 * @property {number} value
 * @property {boolean} [isMinor]
 */

const SPAN_MS = 60_000;
const MAX_GAP_MS = 2000;
const [WIDTH, HEIGHT] = [380, 90];
const [LEFT, TOP, BOTTOM] = [28, 7, 72];

export class Plot {
  /** @param {string} selector */
  constructor(selector) {
    this.element = findAs(selector, SVGSVGElement);
    this.element.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
    /** @type {(Reading & {timeMs: number})[]} */
    this.readings = [];
  }

  /** @param {Reading[]} readings */
  add(readings) {
    const nowMs = performance.now();
    this.readings = this.readings.filter(({ timeMs }) => nowMs - timeMs < SPAN_MS);
    this.readings.push(...readings.map((reading) => ({ ...reading, timeMs: nowMs })));
    const most = roundUp(1.05 * Math.max(1, ...this.readings.map(({ value }) => value)));
    const yOf = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * value) / most;

    /** @type {Map<string, Reading & {timeMs: number, d: string}>} */
    const lines = new Map();
    for (const reading of this.readings) {
      const line = lines.get(reading.key);
      const move = line && reading.timeMs - line.timeMs < MAX_GAP_MS ? "L" : "M";
      const x = WIDTH - ((WIDTH - LEFT) * (nowMs - reading.timeMs)) / SPAN_MS;
      const d = `${line?.d ?? ""}${move}${x.toFixed(1)} ${yOf(reading.value).toFixed(1)}`;
      lines.set(reading.key, { ...reading, d });
    }
    this.element.replaceChildren(
      ...[0, most / 2, most].flatMap((value) => [
        svg("line", { x1: LEFT, x2: WIDTH, y1: yOf(value), y2: yOf(value) }),
        svg("text", { class: "end", x: LEFT - 5, y: yOf(value) }, `${value}`),
      ]),
      svg("text", { x: LEFT, y: HEIGHT - 7 }, "1 min ago"),
      svg("text", { class: "end", x: WIDTH, y: HEIGHT - 7 }, "now"),
      ...[...lines.values()].map(({ d, color, isMinor }) =>
        svg("path", { class: isMinor ? "minor" : "", d, stroke: color }),
      ),
    );
  }
}
