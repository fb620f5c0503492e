// The marks in view, as a list.

import { find, findAs, html, show } from "/dom.js";

/** @typedef {import("./types.js").Mark} Mark */

/** @type {[import("./types.js").MarkKind, string][]} */
export const MARK_KINDS = [
  ["jump", "Jumps"],
  ["dropped", "Dropped tags"],
  ["ambiguous", "Ambiguous"],
  ["doubt", "Doubts"],
  ["outage", "Outages"],
];

/** @param {Mark} mark */
export function describe({ kind, text, start_us, end_us, count }) {
  if (count === 1 || kind === "outage") return text;
  if (kind === "jump") return `${text} (${count} jumps)`;
  const seconds = (end_us - start_us) / 1e6;
  return `${text} for ${seconds < 0.1 ? `${count} frames` : `${seconds.toFixed(1)} s`}`;
}

/** @param {Mark} mark */
export function shownAtUs({ kind, position_us, start_us }) {
  return kind === "outage" ? start_us : position_us;
}

export class MarkList {
  /** @param {(choice: import("./types.js").Choice) => void} go */
  constructor(go) {
    this.go = go;
    this.list = find("#marks");
    this.kind = findAs("#kind", HTMLSelectElement);
    this.kind.append(new Option("All", ""), ...MARK_KINDS.map(([key]) => new Option("", key)));
    /** @type {Mark[]} */
    this.marks = [];
    /** @type {Mark | undefined} The one that was last gone to. */
    this.current = undefined;
    this.list.onclick = ({ target }) => {
      const row = target instanceof Element && target.closest("li");
      if (row) this.goTo(this.marks[[...this.list.children].indexOf(row)]);
    };
  }

  /**
   * @param {import("./types.js").Plots} plots
   * @param {import("./clock.js").Clock} clock
   * @param {string} withoutAny What to say if there is none.
   */
  show({ marks, mark_counts }, clock, withoutAny) {
    const kinds = MARK_KINDS.filter(([key]) => [key, ""].includes(this.kind.value));
    MARK_KINDS.forEach(([key, name], i) => {
      show(this.kind.options[i + 1], `${name} (${mark_counts[key]})`);
    });
    this.marks = marks
      .filter(({ kind }) => kinds.some(([key]) => key === kind))
      .sort((a, b) => a.position_us - b.position_us);
    const rows = this.marks.map((mark) => {
      const isCurrent = mark.text === this.current?.text && mark.start_us === this.current.start_us;
      const time = html("time", "", clock.textAt(shownAtUs(mark), 1));
      const parts = [html("span", `dot ${mark.kind}`), time, describe(mark)];
      return html("li", "", html("button", isCurrent ? "current" : "", ...parts));
    });
    const leftOut = kinds.reduce((sum, [key]) => sum + mark_counts[key], 0) - rows.length;
    if (leftOut > 0) rows.push(html("li", "empty", `Zoom in to see ${leftOut} smaller ones.`));
    show(this.list, ...(rows.length > 0 ? rows : [html("li", "empty", withoutAny)]));
  }

  /** @param {Mark | undefined} mark */
  goTo(mark) {
    if (!mark) return;
    this.current = mark;
    this.list.querySelectorAll("button").forEach((button, i) => {
      button.classList.toggle("current", this.marks[i] === mark);
    });
    this.go({ position_us: mark.position_us, camera: mark.camera });
  }

  /**
   * Brings the nearest mark into view.
   * @param {number} positionUs
   */
  scrollTo(positionUs) {
    if (this.current && (positionUs < this.current.start_us || positionUs > this.current.end_us)) {
      this.current = undefined;
      this.list.querySelector(".current")?.classList.remove("current");
    }
    const gaps = this.marks.map((mark) => Math.abs(mark.position_us - positionUs));
    const row = this.list.children[gaps.indexOf(Math.min(...gaps))];
    if (!(row instanceof HTMLElement)) return;
    const { clientHeight, scrollTop } = this.list;
    const top = row.offsetTop - (clientHeight - row.offsetHeight) / 2;
    if (Math.abs(top - scrollTop) > clientHeight / 2) this.list.scrollTop = top;
  }

  /**
   * @param {number} positionUs
   * @param {number} way 1 or -1.
   */
  goBeyond(positionUs, way) {
    // An outage's mark lies between frames, so the cursor may stand a little short of it.
    const { start_us = 0, end_us = -1, position_us = 0, kind = "" } = this.current ?? {};
    const isAtOutage = kind === "outage" && positionUs >= start_us && positionUs <= end_us;
    const fromUs = isAtOutage ? position_us : positionUs;
    const beyond = this.marks.filter((mark) => way * (mark.position_us - fromUs) > 0);
    this.goTo(way > 0 ? beyond[0] : beyond.pop());
  }
}
