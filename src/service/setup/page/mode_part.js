// A camera's name, port, mode and exposure.

import { find } from "/dom.js";
import { SettingsForm, showOptions } from "./form.js";
import { describePort, modeOption, modeOptions, modeValue, setMode } from "./modes.js";
import { attempt, cameraNamed, changeSettings, dropOverrides, foundCameras } from "./store.js";
import { lensOf, linkTo, nameOf, overridesOf, setKey } from "./store.js";

/**
 * As the daemon judges it: another size will do, if it has the same shape.
 * @param {import("./types.js").Lens | undefined} lens
 * @param {import("./types.js").Section} camera
 */
function suits(lens, { width, height }) {
  if (!lens?.width || !width) return true;
  const stretch = width / lens.width / (height / lens.height);
  return Math.abs(stretch - 1) * Math.min(height, lens.height) < 1;
}

export class ModePart {
  constructor() {
    this.name = "";
    this.form = new SettingsForm("#mode-form", (values) => this.save(values));
    find("#remove-camera").onclick = () =>
      attempt(() =>
        changeSettings(`Remove ${this.name}`, (settings) => {
          settings.cameras = settings.cameras.filter((camera) => nameOf(camera) !== this.name);
        }),
      );
  }

  /** @param {import("./types.js").Section} camera */
  async show(camera) {
    this.name = nameOf(camera);
    const found = await foundCameras();
    const own = found.find(({ used_by }) => used_by === this.name);
    const free = found.filter(({ used_by, problem }) => !used_by && !problem);
    const absence = camera.source.startsWith("/dev/") ? "Not plugged in: " : "";
    const sources = this.form.select("source");
    showOptions(sources, [
      [camera.source, own ? describePort(own) : absence + camera.source],
      ...free.map((one) => /** @type {[string, string]} */ ([one.source, describePort(one)])),
    ]);

    const chosen = free.find(({ source }) => source === sources.value) ?? own;
    const offered = modeOptions(chosen?.modes ?? []);
    const isOffered = offered.some(([value]) => value === modeValue(camera));
    showOptions(this.form.select("mode"), isOffered ? offered : [modeOption(camera), ...offered]);

    const { exposure_ms = "", gain = "" } = { ...camera, ...overridesOf(this.name) };
    this.form.show({
      name: this.name,
      source: camera.source,
      mode: modeValue(camera),
      exposure_ms: `${exposure_ms}`,
      gain: `${gain}`,
    });
  }

  /** @param {import("./form.js").Values} values */
  async save({ name, source, mode, exposure_ms, gain }) {
    await changeSettings(`Change ${this.name}`, (settings, notes) => {
      const camera = cameraNamed(this.name, settings) ?? {};
      for (const [key, value] of Object.entries({ name, source, exposure_ms, gain }))
        setKey(camera, key, value);
      setMode(camera, mode);
      if (suits(lensOf(this.name), camera)) return;
      delete camera.calibration;
      delete camera.calibration_camera;
      notes.push("the picture has another shape now, so calibrate the lens again, or undo this");
    });
    await dropOverrides([this.name]);
    location.replace(linkTo(name, "mode"));
  }
}
