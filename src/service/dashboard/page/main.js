// Asks the daemon for its state, and hands that and the previews to the panels.

import { PreviewStream, changeOverrides, getLayout, getRecordings, getState, repeat } from "./api.js";
import { CameraCard } from "./camera_card.js";
import { find } from "./dom.js";
import { FieldMap } from "./field_map.js";
import { showOutputs, showOverrides } from "./lists.js";
import { Plot } from "./plot.js";
import { showRecordings } from "./recordings.js";
import { showTags } from "./tag_table.js";
import { TopBar } from "./top_bar.js";

/** @typedef {import("./types.js").State} State */

const STATE_INTERVAL_MS = 300;
const RECORDINGS_INTERVAL_MS = 1500;
const COLORS = ["#5cb3ff", "#f78fd0", "#ffc857", "#3ddc97", "#b69cff", "#ff9466"];

/** @type {Map<string, CameraCard>} */
const cards = new Map();
const topBar = new TopBar(change);
const map = new FieldMap();
const fpsPlot = new Plot("#fps-plot");
const latencyPlot = new Plot("#latency-plot");
const previews = new PreviewStream((preview, jpeg) => {
  cards.get(preview.result.source)?.showPreview(preview, jpeg);
  map.showResult(preview.result);
});

/** @type {State | null} */
let shown = null;

/** @param {unknown} error */
function complain(error) {
  topBar.complain(error);
}

/** @param {import("./types.js").Overrides} overrides */
function change(overrides) {
  return changeOverrides(overrides).catch(complain);
}

/** @param {number} index */
function colorOf(index) {
  return COLORS[index % COLORS.length];
}

/** @param {State} state */
function showCameras(state) {
  const names = state.status.cameras.map(({ name }) => name);
  if (JSON.stringify(names) !== JSON.stringify([...cards.keys()])) {
    cards.clear();
    for (const name of names) cards.set(name, new CameraCard(name, change, complain));
    find("#cameras").replaceChildren(...[...cards.values()].map(({ element }) => element));
  }
  find("#no-camera").hidden = names.length > 0;
  state.status.cameras.forEach((camera, i) => {
    cards.get(camera.name)?.showState(camera, state, colorOf(i));
  });
  const results = [...cards.values()].flatMap(({ preview }) => (preview ? [preview.result] : []));
  showTags(results, state.status);
}

/** @param {import("./types.js").CameraStatus[]} cameras */
function plot(cameras) {
  fpsPlot.add(cameras.map(({ name, fps }, i) => ({ key: name, color: colorOf(i), value: fps })));
  latencyPlot.add(
    cameras.flatMap(({ name, state, latency_ms }, i) => {
      if (!latency_ms || state !== "streaming") return [];
      return [
        { key: `p99 ${name}`, color: colorOf(i), value: latency_ms.p99, isMinor: true },
        { key: `p50 ${name}`, color: colorOf(i), value: latency_ms.p50 },
      ];
    }),
  );
}

async function refresh() {
  let state;
  try {
    state = await getState();
    if (state.layout_hash !== shown?.layout_hash) map.showLayout(await getLayout());
  } catch {
    previews.drop();
    return topBar.showOffline();
  }
  if (shown && state.status.version !== shown.status.version) return location.reload();
  if (shown && state.status.uptime_s < shown.status.uptime_s) previews.drop();
  shown = state;
  topBar.showState(state);
  showCameras(state);
  map.showFigures();
  plot(state.status.cameras);
  showOutputs(state.status.outputs);
  showOverrides(state, change);
}

async function refreshRecordings() {
  const recordings = await getRecordings().catch(() => null); // The state tells of an outage.
  if (recordings && shown) showRecordings(recordings, shown, complain);
}

repeat(refresh, STATE_INTERVAL_MS);
repeat(refreshRecordings, RECORDINGS_INTERVAL_MS);
