// Joins the panels to tagd, to the buttons and to the keys.

import { capitalized, find, findAs, fixed, html, show, showPill } from "/dom.js";
import { degrees } from "/geometry.js";
import { Clock, parseTimeUs } from "./clock.js";
import { Cursor } from "./cursor.js";
import { MarkList } from "./mark_list.js";
import { PathMap } from "./path_map.js";
import { RECORDINGS, getLayout, getPlots, getSummary } from "./questions.js";
import { Timeline } from "./timeline.js";
import { Views } from "./views.js";

/** @typedef {import("./types.js").Moment} Moment */
/** @typedef {import("./types.js").Summary} Summary */

const BUSY_POLL_MS = 400;
const IDLE_POLL_MS = 2000;

/** Drawing the plots again would hold up somebody who is seeking. */
const QUIET_AFTER_SEEK_MS = 500;

const timeBox = findAs("#time", HTMLInputElement);
const clockChoice = findAs("#clock", HTMLSelectElement);
const keysDialog = findAs("#keys", HTMLDialogElement);

/** @type {Cursor} */
const cursor = new Cursor(
  showMoment,
  (error) => showProblem("frame", error),
  () => show(find("#play"), cursor.player ? "Pause" : "Play"),
);
const go = cursor.go.bind(cursor);
const views = new Views(go);
const map = new PathMap(go);
const marks = new MarkList(go);
const timeline = new Timeline(go, (mark) => marks.goTo(mark), refreshPlots);

/** @type {Summary | null} */
let summary = null;
/** @type {Map<string, string>} */
const problems = new Map();
let shownSetup = -1;
let plotRequests = 0;

/** @param {Summary} known */
function clockOf(known) {
  return new Clock(known, clockChoice.value === "match");
}

/**
 * @param {string} subject
 * @param {unknown} error Null when it is over.
 */
function showProblem(subject, error) {
  const text = error instanceof Error ? error.message : "";
  problems.set(subject, text && `${text.startsWith("tagd") ? text : capitalized(text)}.`);
  const texts = new Set([...problems.values()].filter(Boolean));
  show(
    find("#alerts"),
    ...[...texts].map((problem) => html("p", "", problem)),
    ...(summary?.notes ?? []).map((note) => html("p", "note", note)),
  );
}

/** @param {Moment} moment */
async function showMoment(moment) {
  if (moment.setup !== shownSetup) map.showLayout(await getLayout(moment.setup));
  shownSetup = moment.setup;
  await views.show(moment);
  map.showMoment(moment);
  if (moment.position_us !== timeline.cursorUs) marks.scrollTo(moment.position_us);
  timeline.moveCursor(moment.position_us);
  showTime();
  const frame = views.viewOf(moment.camera, moment)?.result.frame;
  show(find("#frame-name"), `${moment.camera}, frame ${frame ?? "?"}`);
  const reasons = moment.reasons.map(({ tone, text }) => html("li", tone, text));
  if (moment.compared && summary?.compared) {
    const { x_m, y_m, yaw_rad, position_us } = moment.compared;
    const pose = `x ${fixed(x_m, 2)} m, y ${fixed(y_m, 2)} m, ${fixed(degrees(yaw_rad), 1)}°`;
    const time = clockOf(summary).textAt(position_us, 3);
    reasons.push(html("li", "doubt", `With ${summary.compared.name}: ${pose}, at ${time}.`));
  }
  show(find("#reasons"), ...reasons);
  const { enabled, autonomous, match } = moment.robot;
  const mode = enabled ? (autonomous ? "Autonomous" : "Enabled") : "Disabled";
  const parts = [match?.event, moment.match, enabled === undefined ? "" : mode];
  show(find("#mode"), parts.filter(Boolean).join(" · "));
  showProblem("frame", null);
}

function showTime() {
  if (!summary || document.activeElement === timeBox) return;
  timeBox.value = clockOf(summary).textAt(cursor.positionUs, 3);
  const isRobots = summary.clocks.some((clock) => clock.is_robots);
  const options = [new Option(isRobots ? "Robot's clock" : "Time in the recording", "own")];
  if (summary.phases.length > 0) options.push(new Option("Time in the match", "match"));
  show(clockChoice, ...options);
}

/** @param {Summary} known */
function showSummary({ files, phases, progress, compared }) {
  const matches = [...new Set(phases.map(({ match }) => match).filter(Boolean))];
  const names = matches.length > 0 ? matches : files;
  const title = names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(", ");
  show(find("#title"), title);
  document.title = `${title} · tagd`;
  const work = progress < 1 ? "Reading" : "Replaying";
  const share = progress < 1 ? progress : (compared?.progress ?? 1);
  showPill(find("#progress"), "warn", `${work} ${Math.floor(100 * share)}%`);
  find("#progress").hidden = share === 1;
  if (!compared) return;
  show(
    find("#legend"),
    html("span", "recorded", "— Recorded"),
    html("span", "compared", `— ${compared.name}`),
  );
  showProblem("replay", compared.problem && new Error(`the replay left out ${compared.problem}`));
}

/** While one answer is awaited, all further calls come to one more. */
async function refreshPlots() {
  if (!summary || plotRequests++ > 0) return;
  for (let served = 0; served < plotRequests; ) {
    served = plotRequests;
    try {
      const { span } = timeline;
      const plots = await getPlots(span);
      timeline.draw(span, plots, { ...summary, cameras: views.names }, clockOf(summary));
      const scope = timeline.zoomed ? "in this part" : "here";
      const withoutAny = summary.progress < 1 ? "Still reading." : `Nothing is marked ${scope}.`;
      marks.show(plots, clockOf(summary), withoutAny);
      map.showPaths(plots);
      showProblem("plots", null);
    } catch (error) {
      showProblem("plots", error);
    }
  }
  plotRequests = 0;
}

async function poll() {
  const latest = await getSummary();
  if (performance.now() - cursor.lastSeekMs < QUIET_AFTER_SEEK_MS) return;
  const hasNews = JSON.stringify(latest) !== JSON.stringify(summary);
  summary = latest;
  find("main").hidden = false;
  timeline.lengthUs = cursor.lengthUs = summary.length_us;
  showProblem("summary", null);
  if (cursor.moment) {
    // So that the address leads back to this frame.
    const here = { position_us: `${cursor.positionUs}`, camera: cursor.moment.camera };
    history.replaceState(null, "", `#${new URLSearchParams(here)}`);
    // The replay or a new layout may have reached it by now.
    const isStale = (hasNews && summary.progress === 1) || problems.get("frame");
    if (isStale && !cursor.isBusy && !cursor.player) cursor.step({});
  } else if (!cursor.isBusy) {
    const asked = new URLSearchParams(location.hash.slice(1));
    go({ position_us: Number(asked.get("position_us")) || 0, camera: asked.get("camera") ?? "" });
  }
  if (!hasNews && !problems.get("plots")) return;
  views.include(summary.cameras);
  showSummary(summary);
  showTime();
  await refreshPlots();
}

/** A page that nobody sees asks nothing, so that tagd rests. */
async function keepPolling() {
  if (!document.hidden) await poll().catch((error) => showProblem("summary", error));
  if (!summary) find("#progress").hidden = Boolean(problems.get("summary"));
  const isBusy = summary && Math.min(summary.progress, summary.compared?.progress ?? 1) < 1;
  setTimeout(keepPolling, isBusy || document.hidden ? BUSY_POLL_MS : IDLE_POLL_MS);
}

function goToTypedTime() {
  if (!summary) return;
  const clock = clockOf(summary);
  const distance = (/** @type {number} */ positionUs) => Math.abs(positionUs - cursor.positionUs);
  const positions = clock.positionsOf(parseTimeUs(timeBox.value));
  const [position_us] = positions.sort((a, b) => distance(a) - distance(b));
  if (position_us !== undefined) {
    timeBox.blur();
    return go({ position_us });
  }
  const span = `${clock.textAt(0, 1)} to ${clock.textAt(summary.length_us, 1)}`;
  const hint = clockChoice.length > 1 ? ", or choose the other clock beside this box" : "";
  timeBox.setCustomValidity(`Type a time from ${span}${hint}.`);
  timeBox.reportValidity();
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  arrowleft: () => cursor.step({ step: -1 }),
  arrowright: () => cursor.step({ step: 1 }),
  "shift arrowleft": () => cursor.step({ position_us: -1e6 }),
  "shift arrowright": () => cursor.step({ position_us: 1e6 }),
  ",": () => cursor.step({ step: -1, by: "picture" }),
  ".": () => cursor.step({ step: 1, by: "picture" }),
  p: () => marks.goBeyond(cursor.positionUs, -1),
  n: () => marks.goBeyond(cursor.positionUs, 1),
  " ": () => cursor.playOrPause(),
  "+": () => timeline.zoom(1 / 3),
  "=": () => timeline.zoom(1 / 3),
  "-": () => timeline.zoom(3),
  g: () => timeBox.focus(),
  home: () => go({ position_us: 0 }),
  end: () => go({ position_us: cursor.lengthUs }),
  "?": () => keysDialog.showModal(),
};

const BUTTONS = {
  "#step-back": "arrowleft",
  "#step-on": "arrowright",
  "#play": " ",
  "#zoom-in": "+",
  "#zoom-out": "-",
  "#show-keys": "?",
};
for (const [button, key] of Object.entries(BUTTONS)) find(button).onclick = ACTIONS[key];

document.onkeydown = (event) => {
  const isForAnother = event.ctrlKey || event.metaKey || event.altKey || keysDialog.open;
  if (isForAnother || event.target === timeBox || !event.key) return;
  if (event.key === " " && event.target instanceof HTMLSelectElement) return;
  const key = event.key.toLowerCase();
  const action = (event.shiftKey && ACTIONS[`shift ${key}`]) || ACTIONS[key];
  if (!action) return;
  event.preventDefault();
  action();
};

timeBox.onfocus = () => timeBox.select();
timeBox.oninput = () => timeBox.setCustomValidity("");
timeBox.onblur = () => {
  timeBox.setCustomValidity("");
  showTime();
};
timeBox.onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
  if (key === "Enter") goToTypedTime();
  if (key === "Escape") timeBox.blur();
};
clockChoice.onchange = marks.kind.onchange = () => {
  showTime();
  refreshPlots();
};
find("#hide-keys").onclick = () => keysDialog.close();
find("#back").hidden = RECORDINGS.length === 0;
keepPolling();
