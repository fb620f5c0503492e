// A preview: its picture, and outlines, ids and axes in the pixels of the frame.

import { svg } from "./dom.js";

const LABEL_HEIGHT_CSS_PX = 18;

/**
 * Above the tag, or below it at the top of the frame, so that it hides none of the pattern.
 * @param {import("./types.js").Detection} tag
 * @param {number} height
 */
export function label(tag, height) {
  const ys = tag.corners.map(([, y]) => y);
  const above = Math.min(...ys) - 0.8 * height;
  const [x, y] = [tag.center[0], above > height / 2 ? above : Math.max(...ys) + 0.8 * height];
  const width = height * (0.6 + 0.45 * `${tag.id}`.length);
  return [
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 4 }),
    svg("text", { x, y, "font-size": 0.7 * height }, `${tag.id}`),
  ];
}

/** @param {import("./types.js").Point[]} points */
function axes([origin, ...tips]) {
  return tips.map((tip, i) => svg("path", { class: `axis-${"xyz"[i]}`, d: `M${origin}L${tip}` }));
}

/**
 * @param {SVGSVGElement} overlay
 * @param {import("./types.js").Preview} preview
 * @param {ImageBitmap} picture
 */
export function drawOverlay(overlay, preview, picture) {
  const [width, height] = [picture.width * preview.scale, picture.height * preview.scale];
  const labelHeight = (LABEL_HEIGHT_CSS_PX * width) / (overlay.clientWidth || width);
  // Pixel centres are at whole numbers.
  overlay.setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
  overlay.replaceChildren(
    ...preview.result.detections.flatMap((tag, i) => [
      svg("polygon", {
        class: tag.covered || tag.cut_off ? "outline doubtful" : "outline",
        points: tag.corners.join(" "),
      }),
      ...axes(preview.axes[i]),
      ...label(tag, labelHeight),
    ]),
  );
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} picture
 */
export function paint(canvas, picture) {
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
}

/** @param {import("./types.js").Preview | null} preview */
export function sharpnessText(preview) {
  return preview?.edge_width_px ? (100 / preview.edge_width_px).toFixed(0) : "–";
}
