// The panel of what waits to land.

import { itemLink } from "./card.js";
import { elapsed } from "./clock.js";
import { counted, el, sentence } from "./dom.js";
import { land } from "./landing.js";
import { openLandingLog } from "./log.js";
import { head, rows } from "./panel.js";
import { store } from "./store.js";

/** @param {Landing} landing */
export function landingPanel({ queue, total, ready, running, landed, terms }) {
  const byPull = terms.style === "pr";
  const asked = store.landing.size > 0;
  const all = queue.map(({ id, path, title, state, message }) => {
    const checking = running?.items.includes(id);
    const badge = el("span", { class: "badge " + (checking ? "checking" : state.replaceAll(" ", "_")), title: sentence(message) }, checking ? "checking" : state);
    const attributes = { class: "clip", dir: "auto", "data-key": id };
    return el("li", {}, path ? itemLink(path, attributes, title) : el("span", attributes, title || id), badge);
  });
  const button = ready > 0 && !running && !asked && el("button", { class: "small primary", "data-key": "land", click: () => land() }, `${byPull ? "Propose" : "Land"} ${ready.toLocaleString()}`);
  const step = running && (running.step === "check" ? "Checking " : "Setting up for ") + (running.items.length ? counted(running.items.length, "item") : "the target alone");
  const activity = running
    ? el("p", { class: "activity" }, el("span", {}, step, " · ", elapsed(running.since)), el("button", { class: "link", "data-key": "log", click: openLandingLog }, "Follow"))
    : asked && el("p", { class: "activity" }, el("span", {}, byPull ? "Asking GitHub" : "Merging"));
  return [
    head("Landing", total, landed > 0 && el("span", { class: "muted tally", title: "In the last 12 hours" }, `${landed.toLocaleString()} landed`), button),
    activity,
    ...(total ? rows("landing", all, total) : [!activity && el("p", { class: "muted" }, "Nothing waits to land.")]),
  ];
}
