// The cameras of the settings, and those that are plugged in and could be added.

import { capitalized, find, findAs, html, instantiate, show } from "/dom.js";
import { paint } from "/overlay.js";
import { onSubmit, showOptions } from "./form.js";
import { LivePicture } from "./live_picture.js";
import { describePort, modeOptions, setMode } from "./modes.js";
import { call, changeSettings, foundCameras, lensOf, linkTo, nameOf, store } from "./store.js";

/** @typedef {import("./types.js").FoundCamera} FoundCamera */

/**
 * Makes the tiles be those of the keys, and leaves alone each that stays.
 * @template {{element: HTMLElement}} Tile
 * @param {HTMLElement} parent
 * @param {Map<string, Tile>} tiles
 * @param {string[]} keys
 * @param {(key: string) => Tile} make
 */
function keepTiles(parent, tiles, keys, make) {
  for (const [key, { element }] of tiles) {
    if (keys.includes(key)) continue;
    element.remove();
    tiles.delete(key);
  }
  for (const key of keys.filter((any) => !tiles.has(any))) {
    const tile = make(key);
    tiles.set(key, tile);
    parent.append(tile.element);
  }
}

class OwnCamera {
  /** @param {string} name */
  constructor(name) {
    this.picture = new LivePicture(name);
    this.links = html("div", "row");
    const header = html("header", "", html("h2", "", name));
    this.element = html("div", "card own-camera", header, this.picture.element, this.links);
  }

  /** @param {import("./types.js").Section} camera */
  show(camera) {
    const name = nameOf(camera);
    /** @type {(part: string, isDone: unknown, text: string, cure?: string) => HTMLElement} */
    const link = (part, isDone, text, cure = "") =>
      Object.assign(html("a", isDone ? "button" : "button primary", isDone ? text : cure), {
        href: linkTo(name, part),
      });
    this.picture.showState();
    show(
      this.links,
      link("mode", true, "Mode"),
      link("lens", lensOf(name), "Lens ✓", "Calibrate"),
      link("mount", camera.mount, "Mount ✓", "Enter the mount"),
    );
  }
}

class FreeCamera {
  /** @param {FoundCamera} camera */
  constructor(camera) {
    this.source = camera.source;
    this.element = /** @type {HTMLFormElement} */ (instantiate("#free-camera"));
    this.element.dataset.source = camera.source;
    this.modes = findAs("select", HTMLSelectElement, this.element);
    onSubmit(this.element, async ({ name, mode }) => {
      await changeSettings(`Add ${name}`, ({ cameras }) => {
        const added = { name, source: this.source };
        setMode(added, mode);
        cameras.push(added);
      });
      location.hash = linkTo(name, "lens");
    });
  }

  /** @param {FoundCamera} camera */
  show(camera) {
    show(find(".port", this.element), describePort(camera));
    showOptions(this.modes, modeOptions(camera.modes));
    findAs("button", HTMLButtonElement, this.element).disabled = camera.problem !== "";
    if (camera.problem) this.cover(camera.problem);
    else if (store.daemon.permission !== "granted") this.cover("pictures need the right to change");
  }

  /** @param {string} text */
  cover(text) {
    find(".cover", this.element).hidden = text === "";
    show(find(".cover", this.element), capitalized(text));
  }

  async takePicture() {
    try {
      const response = await call("POST", "cameras/picture", { source: this.source });
      const picture = await createImageBitmap(await response.blob());
      paint(findAs("canvas", HTMLCanvasElement, this.element), picture);
      picture.close();
      this.cover("");
    } catch (error) {
      this.cover(error instanceof Error ? error.message : "");
    }
  }
}

export class CamerasView {
  constructor() {
    /** @type {Map<string, OwnCamera>} */
    this.own = new Map();
    /** @type {Map<string, FreeCamera>} */
    this.free = new Map();
    this.turn = 0;
    this.isTakingPicture = false;
  }

  get pictures() {
    return [...this.own.values()].map(({ picture }) => picture);
  }

  async show() {
    const { cameras } = store.setup.settings;
    keepTiles(find("#own-cameras"), this.own, cameras.map(nameOf), (name) => new OwnCamera(name));
    for (const camera of cameras) this.own.get(nameOf(camera))?.show(camera);
    find("#own-cameras-part").hidden = cameras.length === 0;
    // This is not waited for, since a sick camera may take seconds to answer.
    if (this.isTakingPicture) return;
    this.isTakingPicture = true;
    this.showFree()
      .catch(() => {}) // The alerts tell of an outage.
      .finally(() => (this.isTakingPicture = false));
  }

  /** One picture at a time, so that the cameras never want the bus at once. */
  async showFree() {
    const found = await foundCameras();
    const free = new Map(found.filter((one) => !one.used_by).map((one) => [one.source, one]));
    const make = (/** @type {string} */ source) =>
      new FreeCamera(/** @type {FoundCamera} */ (free.get(source)));
    keepTiles(find("#free-cameras"), this.free, [...free.keys()], make);
    for (const [source, camera] of free) this.free.get(source)?.show(camera);
    find("#free-help").hidden = free.size === 0;
    find("#no-free").hidden = free.size > 0;
    const none = found.length > 0 ? "No other camera" : "No camera";
    show(find("#no-free"), `${none} is plugged in. Plug one in, and it appears here.`);

    const usable = [...free.values()].filter(({ problem }) => !problem);
    if (usable.length === 0 || store.daemon.permission !== "granted") return;
    await this.free.get(usable[this.turn++ % usable.length].source)?.takePicture();
  }
}
