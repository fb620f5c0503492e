// One camera: its picture, its state, its figures and its controls.

import { getSnapshot } from "./api.js";
import { Control } from "./control.js";
import { capitalized, figure, find, findAs, html, instantiate, show, showPill } from "./dom.js";
import { drawOverlay, paint, sharpnessText } from "./overlay.js";

/** @typedef {import("./types.js").Preview} Preview */
/** @typedef {import("./types.js").CameraStatus} CameraStatus */

const BLURRED_EDGE_PX = 4.5;
const CLIPPED_SHARE = 0.1;
const DARK_LEVEL = 20;
const STALE_MS = 3000;

const TONES = { starting: "warn", streaming: "good", down: "bad", finished: "" };

/** @param {Preview} preview */
function adviceOn({ edge_width_px, clipped_share, mean_level }) {
  if (mean_level < DARK_LEVEL) return ["Too dark: raise the exposure or the gain"];
  const advice = [];
  if (clipped_share > CLIPPED_SHARE) advice.push("Whites are clipped: lower the exposure or gain");
  if ((edge_width_px ?? 0) > BLURRED_EDGE_PX)
    advice.push("Blurred: focus, or shorten the exposure");
  return advice;
}

/**
 * What stands in place of the picture.
 * @param {CameraStatus} status
 */
function coverText({ state, problem }) {
  if (state === "down") return capitalized(problem ?? state);
  return state === "finished" ? "This source has ended" : "Waiting for a picture";
}

export class CameraCard {
  /**
   * @param {string} name
   * @param {(change: import("./types.js").Overrides) => Promise<void>} change
   * @param {(error: unknown) => void} complain
   */
  constructor(name, change, complain) {
    this.name = name;
    this.element = instantiate("#camera");
    this.canvas = findAs("canvas", HTMLCanvasElement, this.element);
    this.overlay = findAs(".overlay", SVGSVGElement, this.element);
    this.snapshot = findAs(".snapshot", HTMLButtonElement, this.element);
    /** @type {CameraStatus | null} */
    this.status = null;
    /** @type {Preview | null} */
    this.lastPreview = null;
    this.lastPreviewMs = 0;
    this.isDecoding = false;
    this.controls = /** @type {const} */ (["exposure_ms", "gain"]).map(
      (key) => new Control(key, (value) => change({ cameras: { [name]: { [key]: value } } })),
    );

    const heading = find("h2", this.element);
    heading.textContent = heading.title = name;
    find(".controls", this.element).append(...this.controls.map(({ element }) => element));
    this.snapshot.onclick = () => this.saveSnapshot().catch(complain);
  }

  /** Null unless it shows the present. */
  get preview() {
    const isFresh = performance.now() - this.lastPreviewMs < STALE_MS;
    return isFresh && this.status?.state === "streaming" ? this.lastPreview : null;
  }

  /**
   * The picture and its overlay change in one step, so they always belong together.
   * @param {Preview} preview
   * @param {Blob} jpeg
   */
  async showPreview(preview, jpeg) {
    if (this.isDecoding) return;
    this.isDecoding = true;
    const picture = await createImageBitmap(jpeg).finally(() => (this.isDecoding = false));
    paint(this.canvas, picture);
    drawOverlay(this.overlay, preview, picture);
    picture.close();
    this.lastPreview = preview;
    this.lastPreviewMs = performance.now();
  }

  /**
   * @param {CameraStatus} status
   * @param {import("./types.js").State} state
   * @param {string} color
   */
  showState(status, state, color) {
    this.status = status;
    const preview = this.preview;
    const part = (/** @type {string} */ selector) => find(selector, this.element);
    const size = preview ? `${preview.result.width}x${preview.result.height}` : "";
    part(".swatch").style.color = color;
    showPill(part(".pill"), TONES[status.state], capitalized(status.state));
    show(part(".mode"), [status.mode ?? size, status.backend].filter(Boolean).join(" · "));
    part(".cover").hidden = preview !== null;
    show(part(".cover"), coverText(status));
    this.snapshot.disabled = status.state !== "streaming";

    const warnings = preview ? [...adviceOn(preview), ...status.warnings.map(capitalized)] : [];
    show(part(".warnings"), ...warnings.map((text) => html("li", "", text)));
    const latency = status.state === "streaming" ? status.latency_ms : null;
    const drops = Object.values(status.drops).reduce((sum, count) => sum + count, 0);
    show(
      part(".figures"),
      figure("Frame rate", status.fps.toFixed(0), "fps"),
      figure("Latency", latency?.p50.toFixed(1) ?? "–", latency ? "ms" : ""),
      figure("Sharpness", sharpnessText(preview)),
      figure("Dropped", drops.toLocaleString("en")),
    );

    const dials = state.dials.find(({ name }) => name === this.name);
    const overrides = state.overrides.cameras?.[this.name];
    for (const control of this.controls) {
      const isOverridden = overrides?.[control.key] !== undefined;
      control.show(dials?.[control.key], isOverridden, state.permission === "granted");
    }
  }

  async saveSnapshot() {
    const link = html("a", "");
    link.href = URL.createObjectURL(await getSnapshot(this.name));
    link.download = `${this.name.replace(/[^\p{L}\p{N}-]+/gu, "_")}.png`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}
