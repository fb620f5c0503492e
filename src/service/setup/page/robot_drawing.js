// The robot from above and from the side, with what each camera sees.

import { find, findAs, show, svg } from "/dom.js";
import { degrees } from "/geometry.js";

/** @typedef {{mount: Record<string, number>, lens?: import("./types.js").Lens}} Camera */

const SIZE = 300;
const ROBOT_SIDE_M = 0.8;
const ROBOT_HEIGHT_M = 0.18;
const USUAL_VIEW_DEG = [70, 47];

/** @param {number} deg */
function radians(deg) {
  return (deg * Math.PI) / 180;
}

/**
 * Across and down, as the camera is rolled.
 * @param {Camera} camera
 */
function viewDeg({ mount, lens }) {
  const span = (/** @type {number} */ pixels, /** @type {number} */ focal) =>
    2 * degrees(Math.atan(pixels / 2 / focal));
  const view = lens?.width
    ? [span(lens.width, lens.fx), span(lens.height, lens.fy)]
    : USUAL_VIEW_DEG;
  return Math.abs(Math.sin(radians(mount.roll_deg))) > Math.SQRT1_2 ? [view[1], view[0]] : view;
}

/**
 * @param {number[]} place
 * @param {number} turnDeg Clockwise from the right.
 * @param {number} spanDeg
 * @param {string} className
 */
function wedge([x, y], turnDeg, spanDeg, className = "") {
  const far = 2 * SIZE;
  const half = far * Math.tan(radians(spanDeg / 2));
  return svg(
    "g",
    { class: className, transform: `translate(${x} ${y}) rotate(${turnDeg})` },
    svg("path", { class: "view", d: `M0 0L${far} ${-half}V${half}Z` }),
    svg("path", { class: "gaze", d: "M0 0H56m-8 -6l8 6l-8 6" }),
    svg("circle", { class: "lens", r: 6 }),
  );
}

/**
 * @param {Camera} camera
 * @param {Camera[]} others
 * @param {number} unitsPerM
 */
function fromAbove(camera, others, unitsPerM) {
  const middle = SIZE / 2;
  const half = (unitsPerM * ROBOT_SIDE_M) / 2;
  const seen = (/** @type {Camera} */ one, className = "") => {
    const { x_m, y_m, yaw_deg } = one.mount;
    const place = [middle - unitsPerM * y_m, middle - unitsPerM * x_m];
    return wedge(place, -90 - yaw_deg, viewDeg(one)[0], className);
  };
  const [corner, side] = [middle - half, 2 * half];
  return [
    svg("rect", { class: "body", x: corner, y: corner, width: side, height: side, rx: 8 }),
    svg("path", { class: "line", d: `M${middle - 7} ${middle}h14m-7 -7v14` }),
    ...others.map((other) => seen(other, "other")),
    seen(camera),
    svg("text", { x: middle, y: 16 }, "Front"),
    svg("text", { x: middle, y: SIZE - 16 }, "Back"),
    svg("text", { x: 26, y: middle }, "Left"),
    svg("text", { x: SIZE - 30, y: middle }, "Right"),
  ];
}

/**
 * In the upright plane that the camera looks along, so that its pitch shows whatever its yaw.
 * @param {Camera} camera
 * @param {number} unitsPerM
 */
function fromSide(camera, unitsPerM) {
  const { x_m, y_m, z_m, yaw_deg, pitch_deg } = camera.mount;
  const alongM = x_m * Math.cos(radians(yaw_deg)) + y_m * Math.sin(radians(yaw_deg));
  const [middle, floor] = [0.42 * SIZE, SIZE - 40];
  const [width, height] = [unitsPerM * ROBOT_SIDE_M, unitsPerM * ROBOT_HEIGHT_M];
  const place = [middle + unitsPerM * alongM, floor - unitsPerM * z_m];
  const [x, y, r] = [middle - width / 2, floor - height, 0.3 * height];
  return [
    svg("rect", { class: "body", x, y, width, height: height - r, rx: 4 }),
    svg("circle", { class: "body", cx: x + 0.2 * width, cy: floor - r, r }),
    svg("circle", { class: "body", cx: x + 0.8 * width, cy: floor - r, r }),
    svg("path", { class: "line", d: `M0 ${floor}H${SIZE}M${place}V${floor - height}` }),
    wedge(place, pitch_deg, viewDeg(camera)[1]),
    svg("text", { x: middle, y: floor + 18 }, "Floor"),
  ];
}

/** @param {Record<string, number>} mount */
function describeGaze({ yaw_deg, pitch_deg, roll_deg }) {
  const ways = ["forward", "forward and left", "left", "back and left"];
  ways.push("back", "back and right", "right", "forward and right");
  const way = ways[((Math.round(yaw_deg / 45) % 8) + 8) % 8];
  const riseDeg = Math.round(-degrees(Math.asin(Math.sin(radians(pitch_deg)))));
  const slope = riseDeg === 0 ? "level" : `${Math.abs(riseDeg)}° ${riseDeg > 0 ? "up" : "down"}`;
  const upright = Math.cos(radians(roll_deg));
  const roll = upright < -Math.SQRT1_2 ? ", and is upside down" : ", and is on its side";
  return `It looks ${way}, ${slope}${upright > Math.SQRT1_2 ? "" : roll}.`;
}

/**
 * @param {Camera} camera
 * @param {Camera[]} others
 */
export function drawMounts(camera, others) {
  const { x_m, y_m, z_m } = camera.mount;
  const reachM = Math.max(ROBOT_SIDE_M, 1.4 * Math.hypot(x_m, y_m), 0.7 * Math.abs(z_m));
  const unitsPerM = SIZE / 2 / reachM;
  const drawings = {
    "#from-above": fromAbove(camera, others, unitsPerM),
    "#from-side": fromSide(camera, unitsPerM),
  };
  for (const [selector, shapes] of Object.entries(drawings)) {
    const element = findAs(selector, SVGSVGElement);
    element.setAttribute("viewBox", `0 0 ${SIZE} ${SIZE}`);
    show(element, ...shapes);
  }
  show(find("#gaze"), describeGaze(camera.mount));
}
