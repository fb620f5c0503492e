// A camera's picture, with its tags, or why there is none.

import { capitalized, find, findAs, instantiate, show, svg } from "/dom.js";
import { drawOverlay, paint, sharpnessText } from "/overlay.js";
import { statusOf } from "./store.js";

export class LivePicture {
  /** @param {string} camera */
  constructor(camera) {
    this.camera = camera;
    this.element = instantiate("#live-picture");
    this.hasPicture = false;
    this.sharpness = "–";
    this.isDecoding = false;
  }

  /**
   * @param {import("/types.js").Preview} preview
   * @param {Blob} jpeg
   */
  async showPreview(preview, jpeg) {
    if (this.isDecoding || preview.result.source !== this.camera) return;
    this.isDecoding = true;
    const picture = await createImageBitmap(jpeg).finally(() => (this.isDecoding = false));
    paint(findAs("canvas", HTMLCanvasElement, this.element), picture);
    drawOverlay(findAs(".overlay", SVGSVGElement, this.element), preview, picture);
    picture.close();
    this.sharpness = sharpnessText(preview);
    this.hasPicture = true;
    this.showState();
  }

  showState() {
    const status = statusOf(this.camera);
    const cover = find(".cover", this.element);
    cover.hidden = this.hasPicture && status?.state === "streaming";
    show(cover, capitalized(status?.problem ?? "waiting for a picture…"));
  }

  /** @param {string[]} rows With # for each cell that the board has reached. */
  showCoverage(rows) {
    const grid = findAs(".coverage", SVGSVGElement, this.element);
    grid.setAttribute("viewBox", `0 0 ${rows[0]?.length ?? 1} ${rows.length || 1}`);
    const cellsOf = (/** @type {string} */ row, /** @type {number} */ y) =>
      [...row].flatMap((mark, x) =>
        mark === "#" ? [svg("rect", { x: x + 0.02, y: y + 0.02, width: 0.96, height: 0.96 })] : [],
      );
    show(grid, ...rows.flatMap(cellsOf));
  }
}
