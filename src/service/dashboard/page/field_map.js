// The layout from above, with x to the right and y upwards, and the robot in it.

import { figure, find, findAs, fixed, show, svg } from "./dom.js";
import { degrees, ellipseOf, roundUp, sigmaAlong, yawRad } from "./geometry.js";

/** @typedef {import("./types.js").LayoutPose} LayoutPose */
/** @typedef {import("./types.js").Point} Point */

// In the units of the drawing.
const WIDTH = 420;
const MAX_HEIGHT = 330;
const MARGIN = 26;
const LABEL_SIZE = 11;
const ROBOT_SHAPE = "M9 0L-6 6L-3 0L-6 -6Z";
const MAX_MAGNIFIED_RADIUS = 80;

const MAGNIFICATION = 10;
const MIN_SPAN_M = 2;
const TRAIL_POSES = 120;
const LOST_AFTER_MS = 1500;

/**
 * Takes a place for an id in front of its tag, further out if that of another is in the way.
 * @param {Point[]} taken
 * @param {Point} tag
 * @param {Point} facing
 */
function freePlace(taken, [x, y], [dx, dy]) {
  const places = [1, 2.2, 3.4].map((steps) => {
    return /** @type {Point} */ ([x + steps * LABEL_SIZE * dx, y + steps * LABEL_SIZE * dy]);
  });
  const isFree = (/** @type {Point} */ [u, v]) =>
    taken.every(([otherU, otherV]) => Math.hypot(u - otherU, v - otherV) >= LABEL_SIZE);
  const place = places.find(isFree) ?? places[0];
  taken.push(place);
  return place;
}

export class FieldMap {
  constructor() {
    this.element = findAs("#map", SVGSVGElement);
    this.moving = svg("g", {});
    /** @type {import("./types.js").Layout} */
    this.layout = { field: { length: 0, width: 0 }, tags: [] };
    /** @type {{id: number, at: Point, mark: Element}[]} */
    this.tags = [];
    /** @type {Point[]} */
    this.trail = [];
    /** @type {{pose: LayoutPose, camera: string | null, timeMs: number} | null} */
    this.latest = null;
    this.isMagnified = true;
    this.height = MAX_HEIGHT;
    this.unitsPerM = 1;
    this.gridM = 1;
    this.middleM = [0, 0];
  }

  /**
   * @param {number[]} positionM
   * @returns {Point}
   */
  place([x, y]) {
    const { middleM, unitsPerM, height } = this;
    return [WIDTH / 2 + unitsPerM * (x - middleM[0]), height / 2 - unitsPerM * (y - middleM[1])];
  }

  /** @param {import("./types.js").Layout} layout */
  showLayout(layout) {
    this.layout = layout;
    this.latest = null;
    this.trail = [];
    const isEmpty = layout.tags.length === 0;
    this.element.toggleAttribute("hidden", isEmpty);
    find("#pose").hidden = isEmpty;
    find("#no-map").hidden = !isEmpty;
    if (!isEmpty) this.drawLayout([]);
  }

  /** @param {number[][]} alsoInViewM */
  drawLayout(alsoInViewM) {
    const { field, tags } = this.layout;
    const placesM = tags.map(({ pose }) => [pose.translation.x, pose.translation.y]);
    const cornersM =
      field.length > 0
        ? [
            [0, 0],
            [field.length, field.width],
          ]
        : [];
    this.fit([...placesM, ...cornersM, ...alsoInViewM]);

    /** @type {Point[]} */
    const labelPlaces = [];
    this.tags = tags.map(({ ID, pose }, i) => {
      const { W, X, Y, Z } = pose.rotation.quaternion;
      const facingRad = yawRad([W, X, Y, Z]);
      const [dx, dy] = [Math.cos(facingRad), -Math.sin(facingRad)];
      const [x, y] = this.place(placesM[i]);
      const face = svg("line", { x1: x - 5 * dy, y1: y + 5 * dx, x2: x + 5 * dy, y2: y - 5 * dx });
      const [labelX, labelY] = freePlace(labelPlaces, [x, y], [dx, dy]);
      const id = svg("text", { x: labelX, y: labelY }, `${ID}`);
      return {
        id: ID,
        at: /** @type {Point} */ ([x, y]),
        mark: svg("g", { class: "tag" }, face, id),
      };
    });
    const [[left, bottom], [right, top]] = [
      this.place([0, 0]),
      this.place([field.length, field.width]),
    ];
    this.moving.replaceChildren();
    this.element.setAttribute("viewBox", `0 0 ${WIDTH} ${this.height}`);
    this.element.replaceChildren(
      this.grid(),
      svg("rect", { class: "field", x: left, y: top, width: right - left, height: bottom - top }),
      svg("path", { class: "origin", d: `M${left} ${bottom - 14}v14h14` }),
      ...this.tags.map(({ mark }) => mark),
      this.moving,
    );
  }

  /** @param {number[][]} placesM */
  fit(placesM) {
    const ranges = [0, 1].map((axis) => {
      const values = placesM.map((place) => place[axis]);
      return [Math.min(...values), Math.max(...values)];
    });
    const [spanX, spanY] = ranges.map(([least, most]) => Math.max(most - least, MIN_SPAN_M));
    this.middleM = ranges.map(([least, most]) => (least + most) / 2);
    this.unitsPerM = Math.min((WIDTH - 2 * MARGIN) / spanX, (MAX_HEIGHT - 2 * MARGIN) / spanY);
    this.height = this.unitsPerM * spanY + 2 * MARGIN;
    this.gridM = roundUp(WIDTH / 20 / this.unitsPerM);
  }

  grid() {
    const step = this.gridM * this.unitsPerM;
    const [x, y] = this.place([0, 0]);
    let d = "";
    for (let i = 0; (i - 1) * step < WIDTH; ++i) {
      d += `M${(x % step) + i * step} 0V${this.height}M0 ${(y % step) + i * step}H${WIDTH}`;
    }
    return svg("path", { class: "grid", d });
  }

  /**
   * Without a mount there is no robot, and one camera stands in.
   * @param {import("./types.js").Result} result
   */
  showResult({ robot_pose, camera_pose, source }) {
    const pose = robot_pose ?? camera_pose;
    const camera = robot_pose ? null : source;
    if (!pose || this.layout.tags.length === 0) return;
    if (camera !== null && !this.isLost() && camera !== this.latest?.camera) return;
    if (this.isLost()) this.trail = [];
    this.latest = { pose, camera, timeMs: performance.now() };
    this.trail = [...this.trail.slice(-TRAIL_POSES), [pose.translation[0], pose.translation[1]]];
    const [x, y] = this.place(pose.translation);
    if (x < 0 || x > WIDTH || y < 0 || y > this.height) this.drawLayout([pose.translation]);
    this.drawRobot(pose);
  }

  isLost() {
    return !this.latest || performance.now() - this.latest.timeMs > LOST_AFTER_MS;
  }

  /** @param {LayoutPose} pose */
  drawRobot(pose) {
    const [x, y] = this.place(pose.translation);
    const turned = (/** @type {number} */ rad) => `translate(${x} ${y}) rotate(${-degrees(rad)})`;
    const { majorM, minorM, turnRad } = ellipseOf(pose);
    // A good pose's ellipse would hide under the robot.
    this.isMagnified = MAGNIFICATION * majorM * this.unitsPerM < MAX_MAGNIFIED_RADIUS;
    const scale = this.unitsPerM * (this.isMagnified ? MAGNIFICATION : 1);
    for (const { id, mark } of this.tags) {
      mark.classList.toggle("used", pose.tags.includes(id));
      mark.classList.toggle("dropped", pose.dropped_tags.includes(id));
    }
    this.moving.replaceChildren(
      ...this.tags
        .filter(({ id }) => pose.tags.includes(id))
        .map(({ at }) => svg("path", { class: "sight", d: `M${x} ${y}L${at}` })),
      svg("polyline", { class: "trail", points: this.trail.map((at) => this.place(at)).join(" ") }),
      svg("ellipse", {
        class: "ellipse",
        rx: scale * majorM,
        ry: scale * minorM,
        transform: turned(turnRad),
      }),
      svg("path", { class: "robot", d: ROBOT_SHAPE, transform: turned(yawRad(pose.rotation)) }),
    );
    this.showNote();
  }

  showNote() {
    const parts = this.layout.tags.length > 0 ? [`${this.gridM} m grid`] : [];
    if (this.latest && !this.isLost()) {
      parts.push(`95% ellipse${this.isMagnified ? ` × ${MAGNIFICATION}` : ""}`);
      if (this.latest.camera !== null) parts.unshift(`Camera ${this.latest.camera}`);
      if (this.latest.pose.ambiguous) parts.unshift("Ambiguous");
    } else if (parts.length > 0) {
      parts.unshift("No pose");
    }
    show(find("#map-note"), parts.join(" · "));
  }

  /** At a pace that can be read. */
  showFigures() {
    const pose = this.isLost() ? null : this.latest?.pose;
    this.moving.classList.toggle("lost", !pose);
    this.showNote();
    if (!pose) {
      for (const { mark } of this.tags) mark.setAttribute("class", "tag");
      return show(
        find("#pose"),
        ...["x", "y", "z", "Heading"].map((name) => figure(name, "–", "\u00a0")),
      );
    }
    const sigma = (/** @type {number} */ axis) => sigmaAlong(pose, [...Array(axis).fill(0), 1]);
    show(
      find("#pose"),
      ...pose.translation.map((metres, axis) =>
        figure("xyz"[axis], `${fixed(metres, 2)} m`, `± ${(100 * sigma(axis)).toFixed(1)} cm`),
      ),
      figure(
        "Heading",
        `${fixed(degrees(yawRad(pose.rotation)), 1)}°`,
        `± ${degrees(sigma(5)).toFixed(1)}°`,
      ),
    );
  }
}
