// Calibrating a camera from its live picture, or from a file.

import { capitalized, find, findAs, html, show } from "/dom.js";
import { onSubmit, remark, valuesOf } from "./form.js";
import { attempt, call, cameraNamed, changeSettings, converted, get, lensOf } from "./store.js";
import { onUpload, statusOf, store } from "./store.js";

/** @typedef {import("./types.js").Calibration} Calibration */

/** @param {import("./types.js").Lens | undefined} lens */
function describe(lens) {
  if (!lens) return "This camera is not calibrated yet, so it gives no poses.";
  const size = lens.width > 0 ? ` for ${lens.width} × ${lens.height}` : "";
  return `Calibrated${size}, with a focal length of ${lens.fx.toFixed(0)} pixels.`;
}

/**
 * The verdict is worded for `tagd calibrate`.
 * @param {string} text
 */
function withoutFlags(text) {
  return text
    .replaceAll("--model=", "the lens model ")
    .replaceAll("--model", "lens model")
    .replaceAll("flags", "options");
}

export class LensPart {
  constructor() {
    this.name = "";
    this.contents = "";
    const form = findAs("#calibrate-form", HTMLFormElement);
    form.onchange = () => {
      const { board } = valuesOf(form);
      find("#board-squares").hidden = board === "";
      find("#board-markers").hidden = board !== "charuco";
    };
    onSubmit(form, (values) => call("POST", "calibration", { ...values, camera: this.name }));
    const discard = () => call("DELETE", "calibration");
    find("#finish-calibration").onclick = () => attempt(() => call("POST", "calibration/finish"));
    find("#cancel-calibration").onclick = () => attempt(discard);
    find("#discard-calibration").onclick = () => attempt(discard);
    find("#use-calibration").onclick = () =>
      attempt(() => this.save(this.contents, []).then(discard));
    onUpload(findAs("#calibration-file", HTMLInputElement), async (file) => {
      const { contents, warnings } = await converted("calibration", file);
      await this.save(contents, warnings);
    });
  }

  /**
   * @param {string} contents
   * @param {string[]} warnings
   */
  save(contents, warnings) {
    return changeSettings(`Calibrate ${this.name}`, (settings, notes) => {
      const camera = cameraNamed(this.name, settings) ?? {};
      camera.calibration = { name: "calibration.yaml", contents };
      delete camera.calibration_camera;
      // A survey's word on how exact the lenses are does not hold for this one.
      if (camera.mount_sigma) delete settings.poses?.lens_sigma_percent;
      notes.push(...warnings);
    });
  }

  /**
   * Returns the coverage to draw over the picture.
   * @param {string} name
   */
  async show(name) {
    this.name = name;
    /** @type {Calibration} */
    const calibration = await get("calibration");
    const phase = calibration.camera === name ? calibration.phase : "idle";
    find("#lens-idle").hidden = phase !== "idle";
    find("#lens-busy").hidden = phase !== "collecting" && phase !== "fitting";
    find("#lens-ended").hidden = phase !== "ended";
    find("#calibrate-form").hidden = !store.setup.can_calibrate;
    find("#cannot-calibrate").hidden = store.setup.can_calibrate;
    show(find("#lens-now"), describe(lensOf(name)));
    this.showProgress(calibration);
    this.showVerdict(calibration);
    return phase === "idle" ? [] : calibration.coverage;
  }

  /** @param {Calibration} calibration */
  showProgress({ phase, views, share_done, coverage, advice }) {
    const isDown = statusOf(this.name)?.state === "down";
    let text = advice || "show the board";
    if (isDown) text = "the camera is lost; plug it in again, and go on";
    if (phase === "fitting") text = "working out the lens…";
    show(find("#lens-advice"), capitalized(text));
    findAs("#lens-progress", HTMLProgressElement).value = share_done;
    const cells = [...coverage.join("")];
    const percent = (100 * cells.filter((mark) => mark === "#").length) / (cells.length || 1);
    show(
      find("#lens-figures"),
      `${views} views cover ${Math.round(percent)}% of the picture, shown in green. ` +
        "It ends by itself once they suffice.",
    );
    findAs("#finish-calibration", HTMLButtonElement).disabled =
      phase !== "collecting" || views < store.setup.least_views;
  }

  /** @param {Calibration} calibration */
  showVerdict({ problem, result }) {
    const none = { summary: "", faults: [problem], warnings: [], contents: "" };
    const { summary, faults, warnings, contents } = result ?? none;
    this.contents = contents;
    const [tone, verdict] = !contents
      ? ["bad", result ? "Not to be trusted" : "No calibration"]
      : warnings.length > 0
        ? ["warn", "Usable, but it could be better"]
        : ["good", "A good calibration"];
    find("#lens-verdict").className = `big ${tone}`;
    show(find("#lens-verdict"), verdict);
    show(
      find("#lens-remarks"),
      ...faults.map((text) => remark("bad", withoutFlags(text))),
      ...warnings.map((text) => remark("warn", withoutFlags(text))),
      ...(summary ? [remark("", summary)] : []),
    );
    find("#use-calibration").hidden = !contents;
    const errors = find("#lens-errors");
    if (errors.dataset.of === summary) return;
    errors.dataset.of = summary;
    if (!summary) return errors.replaceChildren();
    errors.replaceChildren(
      Object.assign(html("img", ""), {
        src: `/api/setup/calibration/errors?${Date.now()}`,
        alt: "Each corner of the board, with its error",
      }),
      html("p", "help", "The errors should point every way. Swirls or rings mean a bent board."),
    );
  }
}
