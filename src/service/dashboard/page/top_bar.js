// The verdict at a glance, the alerts, the recording switch and the token.

import { getState, setToken } from "./api.js";
import { capitalized, find, findAs, html, show, showPill } from "./dom.js";

/** @typedef {import("./types.js").State} State */

const COMPLAINT_MS = 8000;

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

/**
 * @param {import("./types.js").Status} status
 * @returns {[string, string]} A tone and a text.
 */
function verdict({ stalled, cameras, outputs, doubts }) {
  const count = (/** @type {string} */ wanted) =>
    cameras.filter(({ state }) => state === wanted).length;
  if (stalled) return ["bad", "Stalled"];
  if (cameras.length === 0) return ["warn", "No camera"];
  if (count("down") > 0) return ["bad", count("down") > 1 ? "Cameras down" : "Camera down"];
  if (doubts.length > 0) return ["bad", "Set-up in doubt"];
  if (count("starting") > 0) return ["warn", "Starting"];
  return outputs.some(({ problem }) => problem) ? ["warn", "Output down"] : ["good", "Healthy"];
}

export class TopBar {
  /** @param {(change: import("./types.js").Overrides) => void} change */
  constructor(change) {
    this.record = findAs("#record", HTMLButtonElement);
    this.dialog = findAs("#token-dialog", HTMLDialogElement);
    this.complaint = { text: "", untilMs: 0 };

    this.record.onclick = () =>
      change({ record: { enabled: this.record.getAttribute("aria-checked") !== "true" } });
    find("#unlock").onclick = () => this.dialog.showModal();
    find("#token-cancel").onclick = () => this.dialog.close();
    find("#token-form").onsubmit = (event) => {
      event.preventDefault();
      this.tryToken().catch(() => show(find("#token-problem"), "tagd does not answer."));
    };
  }

  async tryToken() {
    const input = findAs("#token", HTMLInputElement);
    setToken(input.value.trim());
    input.value = "";
    const isRight = (await getState()).permission === "granted";
    show(find("#token-problem"), isRight ? "" : "That is not the token.");
    if (isRight) this.dialog.close();
  }

  /**
   * Shows for a while why something that the user asked for failed.
   * @param {unknown} error
   */
  complain(error) {
    const cause = error instanceof Error ? error.message : error;
    this.complaint = {
      text: `That did not work: ${cause}`,
      untilMs: performance.now() + COMPLAINT_MS,
    };
  }

  /** @param {State} state */
  showState({ status, permission, overrides_problem, record_folder }) {
    showPill(find("#health"), ...verdict(status));
    show(find("#about"), `Version ${status.version} · up ${duration(status.uptime_s)}`);
    find("#unlock").hidden = permission !== "needs_token";
    find("#read-only").hidden = permission !== "read_only";

    // The robot may switch it too, so this is the output's own word.
    const isOn = status.outputs.some(({ switched_on }) => switched_on);
    this.record.setAttribute("aria-checked", `${isOn}`);
    this.record.disabled = permission !== "granted" || !record_folder;
    show(this.record, isOn ? "Recording" : "Record");

    this.showAlerts([
      status.settings_problem && `The settings were not reloaded: ${status.settings_problem}`,
      capitalized(overrides_problem),
      ...status.doubts.map(({ message }) => message),
      ...status.warnings,
      performance.now() < this.complaint.untilMs ? this.complaint.text : null,
    ]);
    document.body.classList.remove("offline");
  }

  showOffline() {
    showPill(find("#health"), "bad", "Offline");
    this.record.disabled = true;
    this.showAlerts(["tagd does not answer. This page will pick it up as soon as it is back."]);
    document.body.classList.add("offline");
  }

  /** @param {(string | null)[]} texts */
  showAlerts(texts) {
    show(find("#alerts"), ...texts.flatMap((text) => (text ? [html("p", "", text)] : [])));
  }
}
