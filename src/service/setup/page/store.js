// What the page knows of the daemon, and the one way in which it changes anything.

import { changeOverrides, getState, request } from "/api.js";
import { capitalized, find, show } from "/dom.js";

/** @typedef {import("./types.js").Settings} Settings */
/** @typedef {import("./types.js").Section} Section */
/** @typedef {import("./types.js").FoundCamera} FoundCamera */

const PATIENCE_MS = 60_000;
const GOOD_NEWS_MS = 4000;
const CAMERA_LIST_MS = 1500;
const MAX_UPLOAD_BYTES = 32 << 20;

/** Both are there before any view is shown. */
export const store = {
  setup: /** @type {import("./types.js").Setup} */ ({}),
  daemon: /** @type {import("/types.js").State} */ ({}),
  /** @type {() => Promise<void>} Asks again, and shows the answer. */
  onChange: async () => {},
};

let messageTimer = 0;
let found = { revision: "", timeMs: 0, cameras: /** @type {FoundCamera[]} */ ([]) };

/**
 * @param {string} method
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {BodyInit} [body]
 */
export function call(method, route, query = {}, body = undefined) {
  const options = { method, body, timeoutMs: method === "GET" ? undefined : PATIENCE_MS };
  return request(`setup/${route}?${new URLSearchParams(query)}`, options);
}

/** @param {string} route */
export async function get(route) {
  return (await call("GET", route)).json();
}

/** Those that are plugged in. Each is questioned for it, so it is not asked for often. */
export async function foundCameras() {
  const { revision } = store.setup;
  if (revision !== found.revision || performance.now() > found.timeMs + CAMERA_LIST_MS)
    found = { revision, cameras: await get("cameras"), timeMs: performance.now() };
  return found.cameras;
}

export async function refresh() {
  const [daemon, setup] = await Promise.all([getState(), get("settings")]);
  Object.assign(store, { daemon, setup });
}

/**
 * Good news goes by itself.
 * @param {"good" | "warn" | "bad"} tone
 * @param {string} text
 */
export function say(tone, text) {
  const message = find("#message");
  message.className = tone;
  message.hidden = text === "";
  show(find("p", message), text);
  clearTimeout(messageTimer);
  if (tone === "good") messageTimer = setTimeout(() => (message.hidden = true), GOOD_NEWS_MS);
}

/** @param {string} text As the daemon words it. */
export function sentence(text) {
  return capitalized(text) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * The browser's own errors, for a lost connection, have other names.
 * @param {unknown} error
 * @returns {error is Error}
 */
export function isRefusal(error) {
  return error instanceof Error && error.name === "Error";
}

/**
 * Runs what the user asked for, one thing at a time, and says why if it fails. Returns whether it
 * worked.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  if (document.body.ariaBusy === "true") return false;
  document.body.ariaBusy = "true";
  say("good", "");
  let hasWorked = true;
  try {
    await work();
  } catch (error) {
    hasWorked = false;
    say(
      "bad",
      isRefusal(error)
        ? `That did not work: ${error.message}`
        : "tagd did not answer. Once it is back, see whether the change was made.",
    );
  }
  await store.onChange().finally(() => (document.body.ariaBusy = "false"));
  return hasWorked;
}

/**
 * Sends a change that builds on the settings as they are shown.
 * @param {string} method
 * @param {string} route
 * @param {{news: string, notes?: string[], query?: Record<string, string>, body?: BodyInit}} change
 */
export async function commit(method, route, { news, notes = [], query, body }) {
  const response = await call(method, route, { ...query, revision: store.setup.revision }, body);
  const remarks = [...notes, ...(await response.json()).notes];
  say(remarks.length > 0 ? "warn" : "good", [news, ...remarks.map(sentence)].join(" "));
}

/**
 * @param {string} summary For the undo button, such as "Add front".
 * @param {(settings: Settings, notes: string[]) => void} edit Changes a copy.
 */
export function changeSettings(summary, edit) {
  const settings = JSON.parse(JSON.stringify(store.setup.settings));
  /** @type {string[]} */
  const notes = [];
  edit(settings, notes);
  const body = JSON.stringify(settings);
  return commit("PUT", "settings", { news: "Saved.", notes, query: { summary }, body });
}

/**
 * The dashboard's sliders would win over what has just been saved.
 * @param {string[]} cameras
 */
export async function dropOverrides(cameras) {
  const overridden = cameras.filter((name) => overridesOf(name));
  if (overridden.length === 0) return;
  const undone = overridden.map((name) => [name, { exposure_ms: null, gain: null }]);
  await changeOverrides({ cameras: Object.fromEntries(undone) });
}

/** @param {string} camera */
export function overridesOf(camera) {
  return new Map(Object.entries(store.daemon.overrides.cameras ?? {})).get(camera);
}

/**
 * @param {HTMLInputElement} input
 * @param {(file: File) => Promise<unknown>} use
 */
export function onUpload(input, use) {
  input.onchange = () =>
    attempt(async () => {
      const [file] = Array.from(input.files ?? []);
      input.value = ""; // Or the same file could not be chosen again.
      if (file.size > MAX_UPLOAD_BYTES) throw new Error(`${file.name} is larger than 32 MiB`);
      await use(file);
    });
}

/**
 * @param {"calibration" | "layout"} kind
 * @param {File} file
 * @returns {Promise<{contents: string, warnings: string[]}>}
 */
export async function converted(kind, file) {
  const response = await call("PUT", `convert/${kind}`, {}, file).catch((error) => {
    error.message = `${file.name} is not a ${kind} that tagd reads: ${error.message}`;
    throw error;
  });
  return response.json();
}

/** @param {Section} camera */
export function nameOf(camera) {
  return /** @type {string} */ (camera.name ?? camera.source);
}

/**
 * @param {string} name
 * @param {Settings} settings
 */
export function cameraNamed(name, settings = store.setup.settings) {
  return settings.cameras.find((camera) => nameOf(camera) === name);
}

/** @param {string} name */
export function lensOf(name) {
  return store.setup.cameras.find((camera) => camera.name === name)?.lens;
}

/** @param {string} name */
export function statusOf(name) {
  return store.daemon.status.cameras.find((camera) => camera.name === name);
}

/**
 * @param {string} name
 * @param {string} part
 */
export function linkTo(name, part) {
  return `#${new URLSearchParams({ camera: name, part })}`;
}

/**
 * An empty value takes the key out.
 * @param {Section} section
 * @param {string} key
 * @param {unknown} value
 */
export function setKey(section, key, value) {
  if (value === "" || value === undefined) delete section[key];
  else section[key] = value;
}
