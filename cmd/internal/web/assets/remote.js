// Has the server fetch what was done on GitHub and in other clones, for as long as somebody is looking.

import { get } from "./api.js";
import { warningsOf } from "./attempt.js";
import { elapsed } from "./clock.js";
import { byID, el, fullSentence, sentence, show, withCode } from "./dom.js";
import { onChange, refresh, store } from "./store.js";

const BETWEEN_FETCHES = 20_000;

let due = true;
/** Set while a fetch that the person asked for is under way. */
let refreshing = false;
/** @type {string[]} why the claims remote could not be read */
let unread = [];
/** @type {{failure: Failure, checkedAt?: string} | undefined} why GitHub could not be read, and how old the issues then were */
let outage;

export function startRemote() {
  onChange(draw);
  onChange(fetchIfDue);
  document.addEventListener("visibilitychange", fetchIfDue);
}

async function fetchIfDue() {
  const hasRemote = store.board?.shared || store.board?.checked_at;
  if (!hasRemote || !due || document.hidden) return;
  due = false;
  await fetchAndShow({});
  setTimeout(() => {
    due = true;
    void fetchIfDue();
  }, BETWEEN_FETCHES);
}

async function refreshNow() {
  if (refreshing) return;
  refreshing = true;
  draw();
  await fetchAndShow({ now: "true" });
  refreshing = false;
  draw();
}

/** @param {Record<string, string>} query */
async function fetchAndShow(query) {
  // A server that is away has a banner of its own.
  /** @type {Fetched} */
  const fetched = await get("fetch", query).catch(() => ({}));
  unread = warningsOf(fetched);
  // A routine fetch may not have asked GitHub, so it ends an outage only by bringing a later copy.
  if (query.now) outage = undefined;
  await refresh();
  if (fetched.outage) outage = { failure: fetched.outage, checkedAt: store.board?.checked_at };
  draw();
}

function draw() {
  const checkedAt = store.board?.checked_at;
  const issues = byID("issues");
  issues.hidden = !checkedAt;
  if (checkedAt) {
    show(issues, [checkedAt, refreshing], () => [
      el("span", { class: "muted", title: "GitHub last confirmed them at " + new Date(checkedAt).toLocaleString() }, "This copy of the issues is ", elapsed(checkedAt), " old"),
      el("button", { class: "small", "data-key": "refresh", "aria-busy": String(refreshing), click: refreshNow }, refreshing ? "Asking…" : "Refresh"),
    ]);
  }
  const failure = outage?.checkedAt === checkedAt ? outage?.failure : undefined;
  const warnings = store.board?.shared ? unread : [];
  const banner = byID("remote");
  banner.hidden = !failure && !warnings.length;
  show(banner, [failure, warnings], () => [...outageNotice(failure), ...remoteNotice(warnings)]);
}

/** @param {Failure | undefined} failure */
function outageNotice(failure) {
  if (!failure) return [];
  const sentences = [failure.detail || failure.error, failure.hint ?? "", "You see the issues as they were last fetched"];
  return [el("strong", {}, "GitHub cannot be read"), el("span", {}, ...withCode(sentences.filter(Boolean).map(fullSentence).join(" ")))];
}

/** @param {string[]} warnings */
function remoteNotice(warnings) {
  if (!warnings.length) return [];
  return [el("strong", {}, "The remote cannot be read"), ...warnings.map((message) => el("span", {}, sentence(message)))];
}
