// A camera's modes, as the options of a list.

import { setKey } from "./store.js";

/** @typedef {import("./types.js").Section} Section */

const KEYS = ["format", "width", "height", "fps"];

/** More pixels than this cost more time than they gain in range. */
const MOST_USUAL_WIDTH_PX = 1600;

/** @param {Section} mode A camera of the settings will do. */
export function modeValue(mode) {
  return KEYS.map((key) => mode[key] ?? "").join(",");
}

/**
 * @param {Section} camera
 * @param {string} value
 */
export function setMode(camera, value) {
  const parts = value.split(",");
  KEYS.forEach((key, i) => setKey(camera, key, parts[i]));
}

/**
 * @param {Section} mode
 * @returns {[string, string]}
 */
export function modeOption(mode) {
  const parts = [
    mode.width && `${mode.width} × ${mode.height}`,
    mode.fps && `${mode.fps} fps`,
    mode.format?.toUpperCase(),
  ];
  return [modeValue(mode), parts.filter(Boolean).join(", ") || "What the camera is set to"];
}

/**
 * The likeliest first: MJPEG, since several raw cameras do not fit on one bus, and then by size and
 * rate.
 * @param {import("./types.js").Mode[]} modes
 */
export function modeOptions(modes) {
  const each = modes.flatMap(({ format, width, height, rates }) =>
    (rates.length > 0 ? rates : [0]).map((fps) => ({
      format,
      width: width || undefined,
      height: height || undefined,
      fps: fps || undefined,
      rank: [format === "mjpeg", fps >= 25, width <= MOST_USUAL_WIDTH_PX, width * height, fps],
    })),
  );
  each.sort((a, b) => a.rank.map((mine, i) => Number(b.rank[i]) - Number(mine)).find(Boolean) ?? 0);
  return each.map(modeOption);
}

/** @param {import("./types.js").FoundCamera} camera */
export function describePort({ model, source }) {
  const port = /usb(?:v\d)?-\d+:([\d.]+):/.exec(source)?.[1];
  return [port ? `USB port ${port}` : source, model].filter(Boolean).join(" · ");
}
