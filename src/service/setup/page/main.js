// Shows the view that the address names, and keeps it up to date while the page can be seen.

import { PreviewStream, getLayout, getState, repeat, setToken } from "/api.js";
import { find, findAs, html, show } from "/dom.js";
import { FieldMap } from "/field_map.js";
import { BackupView } from "./backup_view.js";
import { CameraView } from "./camera_view.js";
import { CamerasView } from "./cameras_view.js";
import { FieldView } from "./field_view.js";
import { onSubmit, remark } from "./form.js";
import { cameraNeeds, fieldNeeds, robotLink } from "./needs.js";
import { RobotView } from "./robot_view.js";
import { SurveyView } from "./survey_view.js";
import { attempt, commit, isRefusal, refresh, say, sentence, store } from "./store.js";

/**
 * @typedef {object} View
 * @property {(place: URLSearchParams) => Promise<void>} show
 * @property {import("./live_picture.js").LivePicture[]} [pictures]
 */

const INTERVAL_MS = 400;
const HARMLESS_FLAGS = ["config", "jsonl", "listen", "log_level", "state_folder", "token_file"];
const READ_ONLY =
  "tagd lets the network look, but not change, since its settings have no token_file. " +
  "Give it one, or have it listen at 127.0.0.1 and come through an ssh tunnel.";

/** @type {Record<string, View>} */
const views = {
  camera: new CameraView(),
  cameras: new CamerasView(),
  field: new FieldView(),
  robot: new RobotView(),
  survey: new SurveyView(),
  backup: new BackupView(),
};
const map = new FieldMap();
let shownView = "";
let shownLayout = "";

const previews = new PreviewStream((preview, jpeg) => {
  for (const picture of views[shownView]?.pictures ?? []) picture.showPreview(preview, jpeg);
  if (!find("#on-the-map").hidden) map.showResult(preview.result);
});

/** @param {string[]} texts */
function showAlerts(texts) {
  show(find("#alerts"), ...texts.map((text) => html("p", "", text)));
}

function showTop() {
  const { permission } = store.daemon;
  const { warnings, flags, last_change } = store.setup;
  const overriding = flags.filter((flag) => !HARMLESS_FLAGS.includes(flag));
  showAlerts([
    ...(permission === "read_only" ? [READ_ONLY] : []),
    ...warnings.map(sentence),
    ...overriding.map((flag) => `tagd was started with --${flag}, which wins over this page.`),
  ]);
  find("#unlock").hidden = permission !== "needs_token";
  findAs("#all", HTMLFieldSetElement).disabled = permission !== "granted";
  const undo = findAs("#undo", HTMLButtonElement);
  undo.disabled = permission !== "granted" || last_change === undefined;
  undo.title = last_change ?? "";

  const areDone = [cameraNeeds().length === 0, fieldNeeds().length === 0, robotLink()];
  const step = shownView === "camera" ? "#cameras" : `#${shownView}`;
  Array.from(find("#steps").children).forEach((tab, i) => {
    tab.ariaCurrent = tab.getAttribute("href") === step ? "step" : null;
    tab.classList.toggle("done", Boolean(areDone[i]));
  });
}

async function showView() {
  const place = new URLSearchParams(location.hash.slice(1));
  shownView = Object.keys(views).find((name) => place.has(name)) ?? "cameras";
  await views[shownView].show(place);
  for (const name of Object.keys(views)) find(`#${name}-view`).hidden = name !== shownView;
  find("#on-the-map").hidden = shownView !== "field" && shownView !== "robot";
  find("#all").hidden = false;
  showTop();
  if (shownLayout !== store.daemon.layout_hash) {
    const hash = store.daemon.layout_hash;
    map.showLayout(await getLayout());
    shownLayout = hash;
  }
  map.showFigures();
  show(find("#doubts"), ...store.daemon.status.doubts.map(({ message }) => remark("bad", message)));
}

let lastUpdate = Promise.resolve();

/** One after another, so that an old answer never covers a newer one. */
function update() {
  lastUpdate = lastUpdate.then(async () => {
    try {
      const { hash } = location;
      await refresh();
      if (hash !== location.hash) return; // It may name a camera that this answer lacks.
      await showView();
      document.body.classList.remove("offline");
    } catch (error) {
      const offline = "tagd does not answer. This page will pick it up as soon as it is back.";
      showAlerts([isRefusal(error) ? sentence(error.message) : offline]);
      document.body.classList.add("offline");
      previews.drop();
    }
  });
  return lastUpdate;
}

/** A change that is under way may be about to rename the camera that is shown. */
async function updateIfIdle() {
  if (!document.hidden && document.body.ariaBusy !== "true") await update();
}

store.onChange = update;
window.onhashchange = () => {
  if (find("#message").className === "bad") say("good", "");
  update().then(() => scrollTo(0, 0));
};
document.oninput = () => {
  if (find("#message").className === "good") say("good", "");
};
find("#message button").onclick = () => say("good", "");
find("#undo").onclick = () =>
  attempt(() => commit("POST", "undo", { news: `Undone: ${store.setup.last_change}.` }));
onSubmit(findAs("#unlock", HTMLFormElement), async ({ token }) => {
  setToken(token);
  if ((await getState()).permission !== "granted") throw new Error("that is not the token");
});
repeat(updateIfIdle, INTERVAL_MS);
