// Shows whether the robot can go to its match, and else what to do.

import { getReadiness, repeat } from "./api.js";
import { find, html, show } from "./dom.js";

/** @typedef {import("./types.js").ReadinessCheck} ReadinessCheck */

const INTERVAL_MS = 1000;
const TONES = { good: "good", warning: "warn", bad: "bad" };
const SIGNS = { good: "✓", warning: "!", bad: "✗" };
const TITLES = new Map([
  ["cameras", "Cameras"],
  ["calibration", "Calibration"],
  ["doubts", "Doubts"],
  ["link", "Robot's link"],
  ["gpu", "GPU"],
  ["temperature", "Temperature"],
  ["disk", "Disk"],
]);

/** @param {import("./types.js").Finding} finding */
function findingRow({ fitness, text, cure, cured_in_setup }) {
  const row = html("li", TONES[fitness], text);
  if (!cure) return row;
  const link = html("a", "", "Open the set-up");
  link.href = "setup/";
  row.append(html("span", "cure", cure, " ", cured_in_setup ? link : ""));
  return row;
}

/** @param {ReadinessCheck} check */
function card({ name, fitness, findings }) {
  return html(
    "section",
    `card check ${TONES[fitness]}`,
    html("h2", "", html("span", "", SIGNS[fitness]), TITLES.get(name) ?? name),
    html("ul", "", ...findings.map(findingRow)),
  );
}

/**
 * @param {ReadinessCheck[] | null} checks
 * @returns {[string, string]} A tone and a text.
 */
function verdict(checks) {
  if (!checks) return ["bad", "tagd does not answer"];
  if (checks.some(({ fitness }) => fitness === "bad")) return ["bad", "Not ready"];
  const hasWarning = checks.some(({ fitness }) => fitness === "warning");
  return hasWarning ? ["warn", "Ready, with warnings"] : ["good", "Ready"];
}

repeat(async () => {
  const checks = await getReadiness().catch(() => null);
  const [tone, text] = verdict(checks);
  find("#verdict").className = tone;
  show(find("#verdict"), text);
  document.body.classList.toggle("offline", !checks);
  if (checks) show(find("#checks"), ...checks.map(card));
}, INTERVAL_MS);
