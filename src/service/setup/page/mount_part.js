// Where a camera is on the robot.

import { findAs } from "/dom.js";
import { SettingsForm, valuesOf } from "./form.js";
import { drawMounts } from "./robot_drawing.js";
import { cameraNamed, changeSettings, lensOf, nameOf, store } from "./store.js";

const KEYS = ["x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg"];

/**
 * With all six keys, and the lengths times a factor.
 * @param {Record<string, string | number> | undefined} mount
 */
function scaled(mount, factor = 1) {
  const valueOf = (/** @type {string} */ key) =>
    Number((Number(mount?.[key] ?? 0) * (key.endsWith("_m") ? factor : 1)).toFixed(5));
  return Object.fromEntries(KEYS.map((key) => [key, valueOf(key)]));
}

/** @param {Record<string, number>} mount */
function asValues(mount) {
  return Object.fromEntries(KEYS.map((key) => [key, `${mount[key]}`]));
}

export class MountPart {
  constructor() {
    this.name = "";
    this.metresPerUnit = 1;
    this.form = new SettingsForm("#mount-form", () =>
      changeSettings(`Move ${this.name}`, (settings) => {
        const camera = cameraNamed(this.name, settings) ?? {};
        if (camera.mount && JSON.stringify(this.typed()) === JSON.stringify(scaled(camera.mount)))
          return;
        camera.mount = this.typed();
        delete camera.mount_sigma; // That was a survey's, of another mount.
      }),
    );
    const unit = findAs("#unit", HTMLSelectElement);
    unit.oninput = () => {
      const mount = this.typed();
      this.metresPerUnit = Number(unit.value);
      this.form.fill(asValues(scaled(mount, 1 / this.metresPerUnit)));
    };
    this.form.element.oninput = () => this.draw();
  }

  /** In metres. */
  typed() {
    return scaled(valuesOf(this.form.element), this.metresPerUnit);
  }

  /** @param {import("./types.js").Section} camera */
  show(camera) {
    this.name = nameOf(camera);
    const inMetres = asValues(scaled(camera.mount));
    this.form.show(inMetres, asValues(scaled(camera.mount, 1 / this.metresPerUnit)));
    this.draw();
  }

  draw() {
    const others = store.setup.settings.cameras
      .filter((camera) => camera.mount && nameOf(camera) !== this.name)
      .map((camera) => ({ mount: scaled(camera.mount), lens: lensOf(nameOf(camera)) }));
    drawMounts({ mount: this.typed(), lens: lensOf(this.name) }, others);
  }
}
