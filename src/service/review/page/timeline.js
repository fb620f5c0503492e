// Marks and plots over time, in the pixels of the page.

import { find, findAs, svg } from "/dom.js";
import { roundUp } from "/geometry.js";
import { clockText } from "./clock.js";
import { MARK_KINDS, describe, shownAtUs } from "./mark_list.js";
import { colorOf } from "./views.js";

/** @typedef {import("./types.js").Plot} Plot */
/** @typedef {import("./types.js").Figure} Figure */

const [LEFT, RIGHT] = [96, 14];
const [AXIS_HEIGHT, LANE_HEIGHT, PLOT_HEIGHT] = [18, 14, 38];
const PLOTS_TOP = AXIS_HEIGHT + MARK_KINDS.length * LANE_HEIGHT + 2;
const HEIGHT = PLOTS_TOP + 3 * PLOT_HEIGHT + 6;
const [MIN_MARK_WIDTH, MARK_HEIGHT] = [4, 9];
const MIN_TICK_GAP = 56;
const MAX_COLUMNS = 2000;
const MIN_SPAN_US = 100_000;

/** A plot's line ends at a gap that is this many times its usual step. */
const MAX_GAP_STEPS = 4;

/** @param {number} leastS */
function tickStepS(leastS) {
  if (leastS <= 10) return roundUp(leastS);
  return [15, 30].find((step) => step >= leastS) ?? 60 * roundUp(leastS / 60);
}

export class Timeline {
  /**
   * @param {(choice: import("./types.js").Choice) => void} go
   * @param {(mark: import("./types.js").Mark) => void} goToMark
   * @param {() => void} onNewSpan
   */
  constructor(go, goToMark, onNewSpan) {
    this.goToMark = goToMark;
    this.onNewSpan = onNewSpan;
    this.element = findAs("#timeline", SVGSVGElement);
    this.element.setAttribute("height", `${HEIGHT}`);
    this.cursorUs = 0;
    this.lengthUs = 0;
    /** @type {number[] | null} The span that is asked for, unless that is all. */
    this.zoomed = null;
    this.drawn = { from_us: 0, to_us: 1, columns: 1 };

    const seek = (/** @type {PointerEvent} */ event) => go({ position_us: this.under(event) });
    this.element.onpointerdown = (event) => {
      if (event.target instanceof Element && event.target.matches(".mark")) return;
      this.element.setPointerCapture(event.pointerId);
      // A finger may be about to scroll the page.
      if (event.pointerType !== "touch") seek(event);
    };
    this.element.onpointermove = this.element.onpointerup = (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) seek(event);
    };
    this.element.onwheel = (event) => {
      event.preventDefault();
      this.zoom(2 ** (Math.sign(event.deltaY) / 2), this.under(event));
    };
    this.width = 1;
    new ResizeObserver(() => {
      this.width = Math.max(this.element.clientWidth - LEFT - RIGHT, 1);
      onNewSpan();
    }).observe(this.element);
  }

  /** @returns {import("./types.js").Span} */
  get span() {
    const [from_us, to_us] = this.zoomed ?? [0, Math.max(this.lengthUs, 1)];
    return { from_us, to_us, columns: Math.min(this.width, MAX_COLUMNS) };
  }

  /** @param {number} positionUs */
  xOf(positionUs) {
    const { from_us, to_us } = this.drawn;
    return LEFT + this.width * Math.min(Math.max((positionUs - from_us) / (to_us - from_us), 0), 1);
  }

  /** @param {MouseEvent} event */
  under({ clientX }) {
    const { from_us, to_us } = this.drawn;
    const share = (clientX - this.element.getBoundingClientRect().left - LEFT) / this.width;
    return from_us + Math.min(Math.max(share, 0), 1) * (to_us - from_us);
  }

  /**
   * @param {number} factor Of the span's length.
   * @param {number} aboutUs It stays where it is.
   */
  zoom(factor, aboutUs = this.cursorUs) {
    const { from_us, to_us } = this.span;
    const lengthUs = Math.max(factor * (to_us - from_us), MIN_SPAN_US);
    this.setSpan(aboutUs - (lengthUs * (aboutUs - from_us)) / (to_us - from_us), lengthUs);
  }

  /**
   * @param {number} fromUs
   * @param {number} lengthUs
   */
  setSpan(fromUs, lengthUs) {
    const startUs = Math.max(Math.min(fromUs, this.lengthUs - lengthUs), 0);
    this.zoomed = lengthUs < 0.99 * this.lengthUs ? [startUs, startUs + lengthUs] : null;
    this.onNewSpan();
  }

  /**
   * The span follows it.
   * @param {number} positionUs
   */
  moveCursor(positionUs) {
    this.cursorUs = positionUs;
    const { from_us, to_us } = this.span;
    if (this.zoomed && (positionUs < from_us || positionUs > to_us)) {
      this.setSpan(positionUs - (to_us - from_us) / 2, to_us - from_us);
    }
    this.drawCursor();
  }

  drawCursor() {
    find("#cursor").style.transform = `translateX(${this.xOf(this.cursorUs)}px)`;
  }

  /**
   * @param {import("./types.js").Span} span
   * @param {import("./types.js").Plots} plots
   * @param {import("./types.js").Summary} summary
   * @param {import("./clock.js").Clock} clock
   */
  draw(span, plots, summary, clock) {
    this.drawn = span;
    /** @type {[Figure, string][]} */
    const figures = [
      ["error_px", "Error, px"],
      ["tag_count", "Tags"],
      ["latency_ms", summary.has_latency ? "Latency, ms" : "Search, ms"],
    ];
    this.element.replaceChildren(
      ...summary.phases.map(({ start_us, end_us, autonomous }) => {
        const name = autonomous ? "Autonomous" : "Enabled";
        return this.band(`phase ${name.toLowerCase()}`, name, [start_us, end_us], 0, AXIS_HEIGHT);
      }),
      ...summary.breaks.map((gap) => this.band("break", "Not recorded", gap, 0, HEIGHT - 6)),
      ...this.axis(clock),
      ...figures.flatMap(([key, name], i) => this.plot(plots, summary, key, name, i)),
      ...this.lanes(plots.marks, clock),
    );
    this.drawCursor();
  }

  /**
   * @param {string} style
   * @param {string} title
   * @param {number[]} positionsUs
   * @param {number} y
   * @param {number} height
   */
  band(style, title, positionsUs, y, height, minWidth = 0) {
    const [left, right] = positionsUs.map((positionUs) => this.xOf(positionUs));
    const width = Math.max(right - left, minWidth);
    const box = { class: style, x: (left + right - width) / 2, y, width, height };
    return svg("rect", box, svg("title", {}, title));
  }

  /** @param {import("./clock.js").Clock} clock */
  *axis(clock) {
    const { from_us, to_us } = this.drawn;
    const stepS = tickStepS(((to_us - from_us) / 1e6) * (MIN_TICK_GAP / this.width));
    const decimals = Math.min(Math.max(Math.ceil(-Math.log10(stepS)), 0), 3);
    let lastX = -Infinity;
    for (const [positionUs, timeUs] of clock.ticks(from_us, to_us, Math.ceil(1e6 * stepS))) {
      const x = this.xOf(positionUs);
      if (x - lastX < 0.8 * MIN_TICK_GAP || x > LEFT + this.width - RIGHT) continue;
      lastX = x;
      yield svg("path", { class: "rule", d: `M${x} ${AXIS_HEIGHT}V${HEIGHT - 6}` });
      yield svg("text", { class: "middle", x, y: AXIS_HEIGHT / 2 }, clockText(timeUs, decimals));
    }
  }

  /**
   * @param {import("./types.js").Mark[]} marks
   * @param {import("./clock.js").Clock} clock
   */
  *lanes(marks, clock) {
    for (const [i, [kind, name]] of MARK_KINDS.entries()) {
      const top = AXIS_HEIGHT + i * LANE_HEIGHT;
      yield svg("text", { x: 10, y: top + LANE_HEIGHT / 2 }, name);
      yield svg("path", { class: "rule", d: `M${LEFT} ${top + LANE_HEIGHT}h${this.width}` });
      // The largest come first, and must lie on top.
      for (const mark of marks.filter((any) => any.kind === kind).reverse()) {
        const title = `${clock.textAt(shownAtUs(mark), 1)}  ${describe(mark)}`;
        const span = [mark.start_us, mark.end_us];
        const box = this.band(`mark ${kind}`, title, span, top + 3, MARK_HEIGHT, MIN_MARK_WIDTH);
        box.addEventListener("pointerdown", () => this.goToMark(mark));
        yield box;
      }
    }
  }

  /**
   * @param {import("./types.js").Plots} plots
   * @param {import("./types.js").Summary} summary
   * @param {Figure} key
   * @param {string} name
   * @param {number} row
   */
  plot({ plots, sketched_plots }, { cameras }, key, name, row) {
    const bottom = PLOTS_TOP + (row + 1) * PLOT_HEIGHT;
    const height = PLOT_HEIGHT - 6;
    const highs = [...plots, ...sketched_plots].flatMap((one) => one[key].map(([, , y]) => y));
    const top = roundUp(highs.reduce((a, b) => Math.max(a, b), key === "tag_count" ? 1 : 0.1));
    const { columns } = this.drawn;
    const line = (/** @type {Plot} */ plot, /** @type {boolean} */ isSketch) => {
      const gaps = plot[key].map(([column], i, all) => column - (all[i - 1]?.[0] ?? column));
      const maxGap = MAX_GAP_STEPS * [...gaps].sort((a, b) => a - b)[gaps.length >> 1];
      const steps = plot[key].map(([column, least, most], i) => {
        const move = i > 0 && gaps[i] <= maxGap ? "L" : "M";
        const [low, high] = [least, most].map((value) => bottom - (height * value) / top);
        const x = LEFT + (this.width * (column + 0.5)) / columns;
        return `${move}${x.toFixed(1)} ${low.toFixed(1)}V${high.toFixed(1)}`;
      });
      const stroke = colorOf(cameras, plot.camera);
      return svg("path", { class: isSketch ? "plot sketch" : "plot", stroke, d: steps.join("") });
    };
    return [
      svg("text", { x: 10, y: bottom - height / 2 + 5 }, name),
      svg("text", { class: "end", x: LEFT - 5, y: bottom - height + 4 }, `${top}`),
      svg("path", { class: "rule", d: `M${LEFT} ${bottom}h${this.width}` }),
      ...sketched_plots.map((plot) => line(plot, true)),
      ...plots.map((plot) => line(plot, false)),
    ];
  }
}
