// The outputs and the overrides.

import { capitalized, find, html, show, showPath } from "./dom.js";

/** @typedef {import("./types.js").Overrides} Overrides */

const OUTPUT_TITLES = new Map([
  ["jsonl", "JSON lines"],
  ["networktables", "NetworkTables"],
  ["photonlib", "PhotonLib"],
  ["record", "Recorder"],
  ["udp", "UDP"],
  ["websocket", "WebSocket"],
]);

/**
 * @param {string} title
 * @param {string} detail
 */
function what(title, detail) {
  return html("span", "what", title, html("span", "faint", detail));
}

/** @param {import("./types.js").OutputStatus[]} outputs */
export function showOutputs(outputs) {
  const rows = outputs.map(({ name, state, problem, written, dropped, match }) => {
    const isIdle = state === "paused" || state === "waiting" || state === "0 clients";
    const doing = state === "waiting" ? "waiting for the robot to be enabled" : state;
    const detail = problem ?? (match ? `recording ${match}` : doing) ?? "working";
    const counts = [`${written.toLocaleString("en")} written`];
    if (dropped > 0) counts.push(`${dropped.toLocaleString("en")} dropped`);
    return html(
      "li",
      problem ? "bad" : isIdle ? "" : "good",
      html("span", "dot"),
      what(OUTPUT_TITLES.get(name) ?? name, capitalized(detail)),
      html("span", "count faint", counts.join("\n")),
    );
  });
  show(find("#outputs"), ...rows);
}

/**
 * @param {import("./types.js").State} state
 * @param {(change: Overrides) => void} change
 */
export function showOverrides({ overrides, overrides_file, permission }, change) {
  /** @type {(title: string, detail: string, undoing: Overrides) => HTMLElement} */
  const row = (title, detail, undoing) => {
    const undo = html("button", "", "Undo");
    undo.disabled = permission !== "granted";
    undo.onclick = () => change(undoing);
    return html("li", "warn", html("span", "dot"), what(title, detail), undo);
  };
  const rows = Object.entries(overrides.cameras ?? {}).flatMap(([camera, values]) =>
    Object.entries(values).map(([key, value]) =>
      row(`${key}: ${value}`, camera, { cameras: { [camera]: { [key]: null } } }),
    ),
  );
  const enabled = overrides.record?.enabled;
  if (enabled !== undefined) {
    rows.push(row(`enabled: ${enabled}`, "record", { record: { enabled: null } }));
  }
  show(find("#overrides"), ...rows);
  showPath("#overrides-file", overrides_file);
  find("#overrides-card").hidden = rows.length === 0;
}
