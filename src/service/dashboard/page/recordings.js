// The list of recordings, in which the files of a match stand together.

import { protect, urlOf } from "./api.js";
import { find, html, show, showPath } from "./dom.js";

/** @typedef {import("./types.js").Recording} Recording */

/** @param {Recording} recording */
function matchOf({ event, match }) {
  return match && `${event} · ${match}`;
}

/**
 * Each group is a match's files, oldest first, or one other file.
 * @param {Recording[]} recordings Newest first.
 */
function grouped(recordings) {
  /** @type {Recording[][]} */
  const groups = [];
  for (const recording of recordings) {
    const last = groups[groups.length - 1];
    if (recording.match && last && matchOf(recording) === matchOf(last[0])) last.unshift(recording);
    else groups.push([recording]);
  }
  return groups;
}

/**
 * @param {Recording} recording
 * @param {string} text
 */
function download({ name }, text) {
  const link = html("a", "", text);
  link.href = urlOf(`recordings/${encodeURIComponent(name)}`);
  link.download = name;
  return link;
}

/**
 * @param {Recording[]} files
 * @param {boolean} mayChange
 * @param {(error: unknown) => void} complain
 */
function row(files, mayChange, complain) {
  const [first] = files;
  const size = `${(files.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(1)} MB`;
  const parts = files.flatMap((file, i) => [
    " · ",
    download(file, files.length > 1 ? `Download part ${i + 1}` : "Download"),
  ]);
  const match = matchOf(first);
  const what = match
    ? html("span", "what", match, html("span", "faint", size, ...parts))
    : html("span", "what", download(first, first.name), html("span", "faint", size));

  const review = html("a", "review", "Review");
  review.href = `review/?${new URLSearchParams(files.map(({ name }) => ["recording", name]))}`;

  const isProtected = files.every((file) => file.protected);
  const keep = html("button", "keep", isProtected ? "Protected" : "Protect");
  keep.setAttribute("aria-pressed", `${isProtected}`);
  keep.title = "tagd never deletes a protected recording";
  keep.disabled = !mayChange;
  keep.onclick = () =>
    Promise.all(files.map(({ name }) => protect(name, !isProtected))).catch(complain);
  const item = html("li", "", what, review, keep);
  item.dataset.files = files.map(({ name }) => name).join("/");
  return item;
}

/**
 * @param {Recording[]} recordings
 * @param {import("./types.js").State} state
 * @param {(error: unknown) => void} complain
 */
export function showRecordings(recordings, { permission, record_folder }, complain) {
  const rows = grouped(recordings).map((files) => row(files, permission === "granted", complain));
  // A row whose file only grows keeps its button, which somebody may be pressing.
  const list = find("#recordings");
  rows.forEach((fresh, i) => {
    const old = list.children[i];
    if (!(old instanceof HTMLLIElement) || old.dataset.files !== fresh.dataset.files) return;
    show(old, ...Array.from(fresh.children));
    rows[i] = old;
  });
  show(list, ...rows);
  showPath("#record-folder", record_folder);
  find("#recordings-card").hidden = rows.length === 0;
}
