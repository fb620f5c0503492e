// A lap, its survey, and the report.

import { figure, find, findAs, fixed, html, show } from "/dom.js";
import { remark } from "./form.js";
import { cameraNeeds, fieldNeeds } from "./needs.js";
import { attempt, call, cameraNamed, commit, get, sentence, store } from "./store.js";

const TITLES = {
  x_m: "x",
  y_m: "y",
  z_m: "z",
  yaw_deg: "Yaw",
  pitch_deg: "Pitch",
  roll_deg: "Roll",
};
const GOOD_ERROR_PX = 0.5;
const NO_ODOMETRY = "The robot sends no odometry, so cameras are measured only against each other";
const NO_CERES =
  "This tagd was built without Ceres, which a survey needs; " +
  "install libceres-dev and build with -DTAGD_SURVEY=ON";

/**
 * @param {string} selector
 * @param {{text: string, isNext: boolean, isEnabled: boolean, method: string, route: string}} state
 */
function showButton(selector, { text, isNext, isEnabled, method, route }) {
  const button = findAs(selector, HTMLButtonElement);
  show(button, text);
  button.className = isNext ? "primary" : "";
  button.disabled = !isEnabled;
  button.onclick = () => attempt(() => call(method, route));
}

/** @param {import("./types.js").Lap} lap */
function lapRemarks({ seconds, frames, frames_with_tags, odometry_samples, problem }) {
  const remarks = problem ? [remark("bad", problem)] : [];
  if (seconds < 2) return remarks;
  if (frames_with_tags === 0)
    remarks.push(remark("bad", frames === 0 ? "No camera gives pictures" : "No tag has been seen"));
  if (odometry_samples === 0) remarks.push(remark("warn", NO_ODOMETRY));
  return remarks;
}

/**
 * Each figure, above how far it is from the settings.
 * @param {string} name
 * @param {Record<string, number>} mount
 */
function mountFigures(name, mount) {
  const figures = Object.entries(TITLES).map(([key, title]) => {
    const isLength = key.endsWith("_m");
    const [unit, decimals] = isLength ? [" m", 3] : ["°", 1];
    const change = mount[key] - Number(cameraNamed(name)?.mount?.[key] ?? 0);
    const shown = fixed(isLength ? change : ((change + 900) % 360) - 180, decimals);
    const aside = Number(shown) === 0 ? "as set" : `${Number(shown) > 0 ? "+" : ""}${shown}${unit}`;
    return figure(title, fixed(mount[key], decimals) + unit, aside);
  });
  return html("div", "", html("h3", "", name), html("dl", "figures", ...figures));
}

/** @param {import("./types.js").Report} report */
function showReport({ cameras, warnings, unobservable, error_px, held_out_error_px }) {
  const isGood = error_px < GOOD_ERROR_PX && (held_out_error_px ?? 0) < 2 * GOOD_ERROR_PX;
  show(
    find("#survey-fit"),
    `The lap fits to ${error_px.toFixed(2)} pixels, which is `,
    isGood ? "good." : html("span", "bad-text", "poor. Check the lenses, and record another lap."),
  );
  const rows = Object.entries(cameras).map(([name, { mount }]) => mountFigures(name, mount));
  show(find("#survey-mounts"), ...rows);
  const remarks = [...warnings, ...unobservable].map((text) => remark("warn", text));
  show(find("#survey-remarks"), ...remarks);
}

export class SurveyView {
  constructor() {
    find("#apply-survey").onclick = () =>
      attempt(() =>
        commit("POST", "survey/apply", {
          news: "Applied. If robot code has its own mounts or layout, update those too.",
          query: { layout: findAs("#take-layout", HTMLInputElement).checked ? "take" : "keep" },
        }),
      );
  }

  async show() {
    /** @type {import("./types.js").Survey} */
    const { lap, running_s, report, fits_settings, problem } = await get("survey");
    const { can_survey, cameras } = store.setup;
    show(
      find("#survey-needs"),
      ...(can_survey ? [...cameraNeeds(), ...fieldNeeds()] : [remark("bad", NO_CERES)]),
    );
    const isReady = can_survey && fieldNeeds().length === 0 && cameras.some(({ lens }) => lens);
    const isRunning = running_s !== undefined;
    const hasLap = lap.bytes > 0 && !lap.is_recording;

    showButton("#lap", {
      text: lap.is_recording ? "Stop" : hasLap ? "Record another" : "Record",
      isNext: !hasLap,
      isEnabled: lap.is_recording || (isReady && !isRunning),
      method: "POST",
      route: lap.is_recording ? "lap/finish" : "lap",
    });
    const time = `${lap.seconds.toFixed(0)} s of at most ${lap.most_seconds}`;
    const progress = `Recording: ${time}, and ${lap.frames_with_tags} frames with tags.`;
    const size = `A lap of ${Math.ceil(lap.bytes / 1e6)} MB is recorded.`;
    show(find("#lap-state"), lap.is_recording ? progress : hasLap ? size : "");
    show(find("#lap-remarks"), ...lapRemarks(lap));

    showButton("#run-survey", {
      text: isRunning ? "Cancel" : report ? "Run it again" : "Run",
      isNext: hasLap && !isRunning && !report,
      isEnabled: isRunning || (isReady && hasLap),
      method: isRunning ? "DELETE" : "POST",
      route: "survey",
    });
    find("#survey-state").className = problem ? "bad-text" : "";
    const ending = problem ? sentence(problem) : report ? "Done." : "";
    show(find("#survey-state"), isRunning ? `Running for ${running_s.toFixed(0)} s…` : ending);

    find("#findings").hidden = !report;
    if (report) showReport(report);
    const apply = findAs("#apply-survey", HTMLButtonElement);
    apply.disabled = !fits_settings;
    show(apply, fits_settings ? "Apply the survey" : "Applied, or the settings have changed since");
  }
}
