// The dashboard's map, with whole paths on it.

import { svg } from "/dom.js";
import { FieldMap } from "/field_map.js";
import { poseOf } from "./views.js";

/** @typedef {import("./types.js").Path} Path */

export class PathMap extends FieldMap {
  /** @param {(choice: import("./types.js").Choice) => void} go */
  constructor(go) {
    super();
    this.lines = svg("g", {});
    this.isWidened = false;
    /** @type {Path[]} */
    this.recorded = [];
    /** @type {Path[]} */
    this.compared = [];
    this.element.onclick = ({ clientX, clientY }) => {
      const toDrawing = this.element.getScreenCTM()?.inverse();
      const click = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
      const distance = (/** @type {number[]} */ point) => {
        const [x, y] = this.place(point.slice(1));
        return Math.hypot(x - click.x, y - click.y);
      };
      const [nearest] = this.recorded.flat().sort((a, b) => distance(a) - distance(b));
      if (nearest) go({ position_us: nearest[0] });
    };
  }

  isLost() {
    return !this.latest;
  }

  /** @param {number[][]} alsoInViewM */
  drawLayout(alsoInViewM) {
    super.drawLayout(alsoInViewM);
    this.moving.before(this.lines);
    this.drawPaths();
  }

  /**
   * Makes room for a pose that is far off the field, and takes that back afterwards.
   * @param {number[]} positionM
   */
  keepInView(positionM) {
    const [x, y] = this.place(positionM);
    const { width, height } = this.element.viewBox.baseVal;
    if (!this.isWidened && x >= 0 && x <= width && y >= 0 && y <= height) return;
    this.drawLayout([]);
    const usual = `${this.middleM}`;
    this.drawLayout([positionM]);
    this.isWidened = usual !== `${this.middleM}`;
  }

  /** @param {import("./types.js").Plots} plots */
  showPaths({ paths, sketched_paths, compared_paths }) {
    this.recorded = [...paths, ...sketched_paths];
    this.compared = compared_paths;
    this.drawPaths();
  }

  drawPaths() {
    const line = (/** @type {Path} */ path, /** @type {string} */ style) => {
      // A point on its own needs a twin to be seen.
      const places = [path[0], ...path].map((point) => this.place(point.slice(1)));
      return svg("polyline", { class: style, points: places.join(" ") });
    };
    this.lines.replaceChildren(
      ...this.recorded.map((path) => line(path, "recorded")),
      ...this.compared.map((path) => line(path, "compared")),
    );
  }

  /** @param {import("./types.js").Moment} moment */
  showMoment({ views, camera, before, reasons, compared }) {
    const result = views.find((view) => view.result.source === camera)?.result;
    // One camera may see nothing while the others do.
    const shown = result && poseOf(result) ? result : before;
    const pose = shown && poseOf(shown);
    this.latest = null;
    this.moving.replaceChildren();
    if (shown && pose && this.layout.tags.length > 0) {
      this.keepInView(pose.translation);
      this.latest = { pose, camera: shown.robot_pose ? null : shown.source, timeMs: 0 };
      this.drawRobot(pose);
      const from = before && poseOf(before);
      if (from && reasons[0].tone === "bad") {
        const d = `M${this.place(from.translation)}L${this.place(pose.translation)}`;
        this.moving.prepend(svg("path", { class: "jump", d }));
      }
    }
    if (compared) {
      const [cx, cy] = this.place([compared.x_m, compared.y_m]);
      this.moving.append(svg("circle", { class: "compared", cx, cy, r: 3.5 }));
    }
    this.showFigures();
  }
}
