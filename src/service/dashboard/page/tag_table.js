// The table of the tags in view.

import { find, fixed, html, show } from "./dom.js";
import { degrees, sightOf } from "./geometry.js";

/** @typedef {import("./types.js").Detection} Detection */
/** @typedef {import("./types.js").Result} Result */

/**
 * @param {Detection} tag
 * @param {Result} result
 * @param {number[]} excluded
 * @returns {[string, string]} A tone and a text.
 */
function noteOn(tag, result, excluded) {
  const pose = result.robot_pose ?? result.camera_pose;
  if (excluded.includes(tag.id)) return ["", "Excluded"];
  if (pose?.dropped_tags.includes(tag.id)) return ["bad", "Contradicts the layout"];
  if (tag.cut_off) return ["warn", "Cut off"];
  if (tag.covered) return ["warn", "Partly hidden"];
  if (!tag.pose) return ["", "No calibration or size"];
  if (pose?.tags.includes(tag.id)) return ["good", "Used for the pose"];
  if (tag.pose.ambiguous) return ["warn", "Angle is ambiguous"];
  return ["", pose ? "Not in the layout" : ""];
}

/**
 * @param {Detection} tag
 * @param {Result} result
 * @param {number[]} excluded
 */
function row(tag, result, excluded) {
  const sight = tag.pose && sightOf(tag.pose);
  const [tone, note] = noteOn(tag, result, excluded);
  const aside = (/** @type {string} */ text) => html("small", "", ` ${text}`);
  const angle = (/** @type {number} */ radians) => `${fixed(degrees(radians), 1)}°`;
  const [distance, obliqueness, bearing] = sight
    ? [
        [
          `${sight.distanceM.toFixed(2)} m`,
          aside(`± ${(100 * sight.distanceSigmaM).toFixed(1)} cm`),
        ],
        [angle(sight.angleRad), aside(`± ${angle(sight.angleSigmaRad)}`)],
        [angle(sight.bearingRad)],
      ]
    : [["–"], ["–"], ["–"]];
  return html(
    "tr",
    tone,
    html("td", "", `${tag.id}`, aside(tag.family)),
    html("td", "camera-name", result.source),
    html("td", "number", ...distance),
    html("td", "number", ...obliqueness),
    html("td", "number wide", ...bearing),
    html("td", "", note),
  );
}

/**
 * @param {Result[]} results The latest of each camera that streams.
 * @param {import("./types.js").Status} status
 */
export function showTags(results, status) {
  const rows = results.flatMap((result) =>
    result.detections.map((tag) => row(tag, result, status.excluded_tags)),
  );
  show(find("#tags"), ...rows);
  find("#no-tags").hidden = rows.length > 0;
  find(".tags").classList.toggle("one-camera", status.cameras.length === 1);
}
