// All that the page asks of tagd.

/** Empty under `tagd review`, which has its recordings from the command line. */
export const RECORDINGS = new URLSearchParams(location.search).getAll("recording");

/**
 * @param {string} route
 * @param {Record<string, string | number>} values
 */
function addressOf(route, values) {
  const query = new URLSearchParams({ recordings: RECORDINGS.join("/") });
  for (const [key, value] of Object.entries(values)) {
    query.set(key, typeof value === "number" ? `${Math.round(value)}` : value);
  }
  return `/api/review/${route}?${query}`;
}

/**
 * Throws tagd's own words if it refuses.
 * @param {string} route
 * @param {Record<string, string | number>} values
 */
async function ask(route, values = {}) {
  const response = await fetch(addressOf(route, values)).catch(() => {
    throw new Error("tagd does not answer. This page goes on when it does");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** @returns {Promise<import("./types.js").Summary>} */
export function getSummary() {
  return ask("summary");
}

/**
 * @param {import("./types.js").Span} span
 * @returns {Promise<import("./types.js").Plots>}
 */
export function getPlots(span) {
  return ask("plots", span);
}

/**
 * @param {import("./types.js").Choice} choice
 * @returns {Promise<import("./types.js").Moment>}
 */
export function getMoment(choice) {
  return ask("moment", choice);
}

/**
 * @param {number} setup
 * @returns {Promise<import("/types.js").Layout>}
 */
export function getLayout(setup) {
  return ask("layout", { setup });
}

/** @param {import("./types.js").Picture} picture */
export function pictureAddress({ segment, offset, result }) {
  return addressOf("picture", { segment, offset, camera: result.source });
}
