// All that the page says to the daemon.

const TIMEOUT_MS = 4000;
const RECONNECT_MS = 500;
const TOKEN_KEY = "tagd-token";

/**
 * It lasts as long as the tab.
 * @param {string} token
 */
export function setToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token);
}

/**
 * The same from a page in any folder.
 * @param {string} route
 */
export function urlOf(route) {
  return new URL(`api/${route}`, import.meta.url).href;
}

/**
 * Throws the daemon's own words if it refuses.
 * @param {string} route
 * @param {RequestInit & {timeoutMs?: number}} options
 */
export async function request(route, { timeoutMs = TIMEOUT_MS, ...options } = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  const response = await fetch(urlOf(route), {
    ...options,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: abort.signal,
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  // A picture may take its time on a slow link.
  if (response.headers.get("Content-Type") === "image/png") clearTimeout(timer);
  return response;
}

/** @returns {Promise<import("./types.js").State>} */
export async function getState() {
  return (await request("dashboard")).json();
}

/** @returns {Promise<import("./types.js").Layout>} */
export async function getLayout() {
  return (await request("layout")).json();
}

/** @returns {Promise<import("./types.js").Recording[]>} */
export async function getRecordings() {
  return (await request("recordings")).json();
}

/**
 * @param {string} recording
 * @param {boolean} isProtected
 */
export async function protect(recording, isProtected) {
  const body = JSON.stringify({ protected: isProtected });
  await request(`recordings/${encodeURIComponent(recording)}`, { method: "PATCH", body });
}

/** @returns {Promise<import("./types.js").ReadinessCheck[]>} */
export async function getReadiness() {
  return (await request("readiness")).json();
}

/** @param {string} camera */
export async function getSnapshot(camera) {
  return (await request(`snapshot?camera=${encodeURIComponent(camera)}`)).blob();
}

/** @param {import("./types.js").Overrides} change */
export async function changeOverrides(change) {
  await request("overrides", { method: "PATCH", body: JSON.stringify(change) });
}

/**
 * @param {() => Promise<void>} work
 * @param {number} pauseMs
 */
export function repeat(work, pauseMs) {
  work().finally(() => setTimeout(repeat, pauseMs, work, pauseMs));
}

/** Receives previews while the page can be seen, and connects again by itself. */
export class PreviewStream {
  /** @param {(preview: import("./types.js").Preview, jpeg: Blob) => void} onPreview */
  constructor(onPreview) {
    this.onPreview = onPreview;
    /** @type {WebSocket | null} */
    this.socket = null;
    setInterval(() => this.keepConnected(), RECONNECT_MS);
    this.keepConnected();
  }

  /** A robot that loses power closes nothing, so the socket cannot tell by itself. */
  drop() {
    this.socket?.close();
    this.socket = null;
  }

  keepConnected() {
    if (document.hidden) return this.drop();
    if (this.socket && this.socket.readyState <= WebSocket.OPEN) return;
    this.socket = new WebSocket(urlOf("previews").replace("http", "ws"));
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => {
      const bytes = new Uint8Array(data);
      const lineEnd = bytes.indexOf("\n".charCodeAt(0));
      const preview = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
      this.onPreview(preview, new Blob([bytes.subarray(lineEnd + 1)], { type: "image/jpeg" }));
    };
  }
}
