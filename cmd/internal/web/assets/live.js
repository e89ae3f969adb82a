// Follows the server's events, and finds the server again after it restarts. An
// event only says that something changed: the page then asks for the board anew,
// so a missed event does no harm. EventSource is no use, as it cannot send a token.

import { lacksToken, send } from "./api.js";
import { byID } from "./dom.js";
import { refresh, store } from "./store.js";

const LONGEST_RETRY = 3000;
const GAP_BETWEEN_LOADS = 400;
// The server says something every four seconds.
const LONGEST_SILENCE = 10_000;
// Time alone makes a plan stale and a merge overdue, and no event says so. Nor does
// one tell of a landing's steps, or of a commit on an agent's branch.
const IDLE_REFRESH = 30_000;
const WORKING_REFRESH = 5000;
const LANDING_REFRESH = 1500;

/** @type {AbortController | undefined} */
let connection;

export function startLive() {
  // A browser has few connections to one server, so a hidden tab gives its own up.
  document.addEventListener("visibilitychange", reconnect);
  void poll();
  reconnect();
}

async function poll() {
  for (let waited = 0; ; ) {
    await sleep(LANDING_REFRESH);
    const { board, landing } = store;
    const pause = landing.size || board?.landing.running ? 0 : board?.fleet || board?.working.total || board?.landing.total || board?.uncommitted ? WORKING_REFRESH : IDLE_REFRESH;
    if ((waited += LANDING_REFRESH) < pause || document.hidden) continue;
    waited = 0;
    await refresh();
  }
}

export function reconnect() {
  connection?.abort();
  if (document.hidden) return;
  connection = new AbortController();
  void follow(connection.signal);
}

/** @param {AbortSignal} signal */
async function follow(signal) {
  for (let retry = 250; !signal.aborted; retry = Math.min(2 * retry, LONGEST_RETRY)) {
    const silence = new AbortController();
    let timer = 0;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), LONGEST_SILENCE);
    };
    let state = "Reconnecting";
    try {
      heard();
      const reader = (await send("api/work/events", { signal: AbortSignal.any([signal, silence.signal]) })).body?.getReader();
      setState("live", "Live");
      retry = 250;
      for (let chunk; (chunk = await reader?.read()) && !chunk.done; ) {
        heard();
        // The rest are comments, which only keep the stream open.
        if (/^[^:\n]/m.test(new TextDecoder().decode(chunk.value))) changed();
      }
    } catch (error) {
      if (silence.signal.aborted) state = "Not responding";
      else if (lacksToken(error)) state = "Locked";
    }
    clearTimeout(timer);
    if (signal.aborted) return;
    setState("offline", state);
    if (state === "Locked" && !lacksToken(store.failure)) void refresh(); // its failure brings the prompt
    await sleep(retry);
  }
}

let loading = false;
let outdated = false;

/** Loads the board until it is up to date, with a pause that leaves the server to the agents. */
async function changed() {
  outdated = true;
  if (loading) return;
  for (loading = true; outdated; await sleep(GAP_BETWEEN_LOADS)) {
    outdated = false;
    await refresh();
  }
  loading = false;
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {string} state
 * @param {string} text
 */
function setState(state, text) {
  const status = byID("connection");
  status.dataset.state = state;
  if (status.textContent !== text) status.textContent = text;
}
