// The panel of what waits to land, and of what came back.

import { returnedBadge } from "./card.js";
import { elapsed } from "./clock.js";
import { counted, el, sentence } from "./dom.js";
import { itemLink } from "./itemlink.js";
import { askAboutPulls, land } from "./landing.js";
import { openLandingLog, openLog } from "./log.js";
import { head, rows } from "./panel.js";
import { store } from "./store.js";

/** @param {Landing} landing */
export function landingPanel({ queue, total, ready, running, landed, terms, came_back, came_back_total }) {
  const byPull = terms.style === "pr";
  const asked = store.landing.size > 0;
  const all = queue.map(({ id, path, title, state, message }) => {
    const checking = running?.items.includes(id);
    const badge = el("span", { class: "badge " + (checking ? "checking" : state.replaceAll(" ", "_")), title: sentence(message) }, checking ? "checking" : state);
    const attributes = { class: "clip", dir: "auto", "data-key": id };
    return el("li", {}, path ? itemLink(path, attributes, title) : el("span", attributes, title || id), badge);
  });
  const idle = !running && !asked;
  // Any landing follows the open pull requests. With no work ready, that is all it does.
  const onlyFollows = ready === 0 && queue.some(({ state }) => state === "pull request" || state === "needs you");
  const askAll = onlyFollows && idle && el("button", { class: "small", "aria-label": "Ask GitHub about all pull requests", "data-key": "ask", click: askAboutPulls }, "Ask GitHub");
  const button = ready > 0 && idle && el("button", { class: "small primary", "data-key": "land", click: () => land() }, `${byPull ? "Propose" : "Land"} ${ready.toLocaleString()}`);
  const step = running && (running.step === "check" ? "Checking " : "Setting up for ") + (running.items.length ? counted(running.items.length, "item") : "the target alone");
  const activity = running
    ? el("p", { class: "activity" }, el("span", {}, step, " · ", elapsed(running.since)), el("button", { class: "link", "data-key": "log", click: openLandingLog }, "Follow"))
    : asked && el("p", { class: "activity" }, el("span", {}, byPull ? "Asking GitHub" : "Merging"));
  return [
    head("Landing", total, landed > 0 && el("span", { class: "muted tally", title: "In the last night, as in the report" }, `${landed.toLocaleString()} landed`), button, askAll),
    activity,
    ...(total ? rows("landing", all, total) : [!activity && el("p", { class: "muted" }, "Nothing waits to land.")]),
    came_back_total > 0 && el("h3", { class: "came-back" }, "Came back ", el("span", { class: "count" }, came_back_total.toLocaleString())),
    ...(came_back_total ? rows("returned", came_back.map(cameBackRow), came_back_total) : []),
  ];
}

/** @param {CameBack} item */
function cameBackRow(item) {
  const { id, path, title, why, log } = item;
  const link = itemLink(path, { class: "clip", dir: "auto", title, "data-key": id }, title);
  const reason = el("p", { class: "muted reason", dir: "auto", title: why }, returnedBadge(item), " ", why);
  const attributes = { class: "small", "aria-label": "Read the log of " + id, "data-key": "log" + path };
  const button = log && el("button", { ...attributes, click: () => openLog(item, log) }, "Log");
  return el("li", { class: "came-back" }, el("div", {}, link, reason), button);
}
