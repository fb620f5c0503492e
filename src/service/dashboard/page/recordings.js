// The list of recordings, in which the files of a match stand together.

import { protect, urlOf } from "./api.js";
import { find, html, show, showPath } from "./dom.js";

/** @typedef {import("./types.js").Recording} Recording */

/**
 * Each group is a match's files, oldest first, or one other file.
 * @param {Recording[]} recordings Newest first.
 */
function grouped(recordings) {
  /** @type {Recording[][]} */
  const groups = [];
  for (const recording of recordings) {
    const last = groups[groups.length - 1];
    if (recording.match && recording.match === last?.[0].match) last.unshift(recording);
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
  const parts = files.flatMap((file, i) => [" · ", download(file, `file ${i + 1}`)]);
  const what = first.match
    ? html("span", "what", first.match, html("span", "faint", size, ...parts))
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
  return html("li", "", what, review, keep);
}

/**
 * @param {Recording[]} recordings
 * @param {import("./types.js").State} state
 * @param {(error: unknown) => void} complain
 */
export function showRecordings(recordings, { permission, record_folder }, complain) {
  const rows = grouped(recordings).map((files) => row(files, permission === "granted", complain));
  show(find("#recordings"), ...rows);
  showPath("#record-folder", record_folder);
  find("#recordings-card").hidden = rows.length === 0;
}
