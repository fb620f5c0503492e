// One camera, in three parts: its mode, its lens and its mount.

import { find, show } from "/dom.js";
import { LensPart } from "./lens_part.js";
import { LivePicture } from "./live_picture.js";
import { ModePart } from "./mode_part.js";
import { MountPart } from "./mount_part.js";
import { cameraNamed, lensOf, linkTo } from "./store.js";

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLAnchorElement[]} */ (Array.from(document.querySelectorAll(selector)));
}

export class CameraView {
  constructor() {
    this.picture = new LivePicture("");
    this.mode = new ModePart();
    this.lens = new LensPart();
    this.mount = new MountPart();
  }

  get pictures() {
    return [this.picture];
  }

  /** @param {URLSearchParams} place */
  async show(place) {
    const name = place.get("camera") ?? "";
    const part = ["lens", "mount"].find((one) => one === place.get("part")) ?? "mode";
    const camera = cameraNamed(name);
    if (!camera) return location.replace("#cameras");
    if (name !== this.picture.camera) {
      this.picture = new LivePicture(name);
      find("#camera-picture").replaceChildren(this.picture.element);
      for (const { form } of [this.mode, this.mount]) form.forget();
    }

    this.picture.showState();
    show(find("#sharpness"), this.picture.sharpness);
    if (part === "mode") await this.mode.show(camera);
    if (part === "mount") this.mount.show(camera);
    this.picture.showCoverage(part === "lens" ? await this.lens.show(name) : []);

    show(find("#camera-name"), name);
    for (const panel of all("[data-parts]")) panel.hidden = !panel.dataset.parts?.includes(part);
    for (const link of all("[data-part]")) link.href = linkTo(name, link.dataset.part ?? "");
    const areDone = [true, lensOf(name), camera.mount];
    all("#parts a").forEach((tab, i) => {
      tab.ariaCurrent = tab.dataset.part === part ? "step" : null;
      tab.classList.toggle("done", Boolean(areDone[i]));
    });
  }
}
