// Has the server fetch what other clones have done, for as long as somebody is looking.

import { get } from "./api.js";
import { warningsOf } from "./attempt.js";
import { byID, el, sentence, show } from "./dom.js";
import { onChange, refresh, store } from "./store.js";

const BETWEEN_FETCHES = 20_000;

let due = true;

export function startRemote() {
  onChange(fetchIfDue);
  document.addEventListener("visibilitychange", fetchIfDue);
}

async function fetchIfDue() {
  if (!store.board?.shared) return warn([]);
  if (!due || document.hidden) return;
  due = false;
  // A server that is away has a banner of its own.
  warn(warningsOf(await get("fetch", {}).catch(() => ({}))));
  setTimeout(() => {
    due = true;
    void fetchIfDue();
  }, BETWEEN_FETCHES);
  await refresh();
}

/** @param {string[]} warnings */
function warn(warnings) {
  const banner = byID("remote");
  banner.hidden = !warnings.length;
  show(banner, warnings, () => [el("strong", {}, "The remote cannot be read"), ...warnings.map((warning) => el("span", {}, sentence(warning)))]);
}
