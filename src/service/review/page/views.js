// Each camera's picture, with its tags.

import { find, findAs, instantiate, show, svg } from "/dom.js";
import { label } from "/overlay.js";
import { pictureAddress } from "./questions.js";

/** @typedef {import("./types.js").Moment} Moment */
/** @typedef {import("./types.js").View} View */

const COLORS = ["#5cb3ff", "#3ddc97", "#ffc857", "#e08cff", "#ff9f5a", "#6fe3e1"];
const LABEL_HEIGHT_CSS_PX = 15;

/** A camera that has been silent for this long is shown as such. */
const SILENCE_US = 250_000;

/**
 * @param {string[]} cameras
 * @param {string} camera
 */
export function colorOf(cameras, camera) {
  return COLORS[Math.max(cameras.indexOf(camera), 0) % COLORS.length];
}

/** @param {import("./types.js").Result} result */
export function poseOf(result) {
  return result.robot_pose ?? result.camera_pose;
}

/**
 * @param {import("/types.js").Detection} tag
 * @param {import("./types.js").Result} result
 */
function verdictOn(tag, result) {
  const pose = poseOf(result);
  if (pose?.dropped_tags.includes(tag.id)) return "dropped";
  if (pose && !pose.tags.includes(tag.id)) return "unused";
  return tag.covered || tag.cut_off ? "doubtful" : "";
}

/**
 * Not every frame has a picture. The outlines are then the picture's own, so that they fit it, with
 * the frame's verdicts. A tag that only the frame has is dotted.
 * @param {SVGSVGElement} overlay
 * @param {View} view
 */
function drawTags(overlay, { result, picture }) {
  const { width, height } = picture?.result ?? result;
  const scale = Math.max(width / overlay.clientWidth, height / overlay.clientHeight);
  const size = LABEL_HEIGHT_CSS_PX * (Number.isFinite(scale) ? scale : 1);
  const pictured = picture?.result.detections ?? [];
  const others = result.detections.filter((tag) => pictured.every(({ id }) => id !== tag.id));
  overlay.setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
  overlay.replaceChildren(
    ...[...pictured, ...others].flatMap((tag, i) => {
      const style = `outline ${verdictOn(tag, result)} ${i < pictured.length ? "" : "unpictured"}`;
      const parts = [svg("polygon", { class: style, points: tag.corners.join(" ") })];
      const [x, y] = picture?.expected[i] ?? [];
      if (x !== undefined) {
        parts.push(svg("path", { class: "expected", d: `M${tag.center}L${x} ${y}` }));
        parts.push(svg("circle", { class: "expected", cx: x, cy: y, r: size / 4 }));
      }
      return [...parts, ...label(tag, size)];
    }),
  );
}

/** @param {View} view */
function captionOf({ position_us, result, picture }) {
  const count = result.detections.length;
  const lateMs = Math.round(((picture?.position_us ?? position_us) - position_us) / 1e3);
  const age = ` · picture ${Math.abs(lateMs)} ms ${lateMs > 0 ? "later" : "earlier"}`;
  return `${count} ${count === 1 ? "tag" : "tags"}${lateMs === 0 ? "" : age}`;
}

class CameraView {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.element = instantiate("#view");
    this.address = "";
    this.image = new Image();
    show(find("h2", this.element), name);
  }

  /** @param {View | undefined} view */
  async load(view) {
    const address = view?.picture ? pictureAddress(view.picture) : "";
    if (address === this.address) return;
    this.address = address;
    this.image = Object.assign(new Image(), { alt: "" });
    if (address) await Object.assign(this.image, { src: address }).decode().catch(() => {});
  }

  /**
   * @param {View | undefined} view
   * @param {Moment} moment
   */
  show(view, moment) {
    const silenceUs = view ? moment.position_us - view.position_us : Infinity;
    let cover = "";
    if (!view) cover = "No frame at this time";
    else if (silenceUs > SILENCE_US) cover = `No frame for ${(silenceUs / 1e6).toFixed(1)} s`;
    else if (!view.picture) cover = "No picture was recorded near this frame";
    else if (this.image.naturalWidth === 0) cover = "This picture is damaged";
    this.image.hidden = this.image.naturalWidth === 0;
    this.element.classList.toggle("current", this.name === moment.camera);
    const old = find("img", this.element);
    if (old !== this.image) old.replaceWith(this.image);
    show(find(".cover", this.element), cover);
    show(find(".faint", this.element), view ? captionOf(view) : "\u00a0");
    const overlay = findAs(".overlay", SVGSVGElement, this.element);
    if (view) drawTags(overlay, view);
    else overlay.replaceChildren();
  }
}

export class Views {
  /** @param {(choice: import("./types.js").Choice) => void} go */
  constructor(go) {
    this.go = go;
    /** @type {Map<string, CameraView>} */
    this.cameras = new Map();
    /** @type {Moment | null} */
    this.moment = null;
  }

  get names() {
    return [...this.cameras.keys()].sort();
  }

  /** @param {string[]} names */
  include(names) {
    const fresh = names.filter((name) => !this.cameras.has(name));
    if (fresh.length === 0) return;
    for (const camera of fresh) {
      const view = new CameraView(camera);
      view.element.onclick = () => {
        if (camera === this.moment?.camera) find("#views").classList.toggle("enlarged");
        const position_us = this.viewOf(camera, this.moment)?.position_us;
        if (position_us !== undefined) this.go({ position_us, camera });
      };
      this.cameras.set(camera, view);
      if (this.moment) view.show(undefined, this.moment);
    }
    const all = this.names;
    find("#views").style.setProperty("--columns", `${Math.ceil(Math.sqrt(all.length))}`);
    for (const view of [...this.cameras.values()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
      find(".swatch", view.element).style.color = colorOf(all, view.name);
      find("#views").append(view.element);
    }
  }

  /**
   * @param {string} camera
   * @param {Moment | null} moment
   */
  viewOf(camera, moment) {
    return moment?.views.find(({ result }) => result.source === camera);
  }

  /**
   * All pictures change at once, with their outlines.
   * @param {Moment} moment
   */
  async show(moment) {
    this.include(moment.views.map(({ result }) => result.source));
    await Promise.all(
      [...this.cameras.values()].map((view) => view.load(this.viewOf(view.name, moment))),
    );
    this.moment = moment;
    for (const view of this.cameras.values()) view.show(this.viewOf(view.name, moment), moment);
  }
}
