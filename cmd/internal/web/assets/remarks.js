// The rest of the night's report, in short lists.

import { moment } from "./clock.js";
import { command, counted, el, sentence } from "./dom.js";
import { itemLink } from "./itemlink.js";

/** @typedef {import("./dom.js").Child} Child */

const ROWS_SHOWN = 8;

/** @param {Night} night */
export function remarks({ warnings, queued, undone, spending, created, steps_up, denied }) {
  const allow = denied?.config_line && el("div", {}, el("p", { class: "muted" }, "To allow them, commit this in .kiwi/config.yaml:"), command(denied.config_line));
  const lists = [
    list("Warnings", warnings, ({ message, at }) => [muted(moment(at)), sentence(message)]),
    list("Waiting to land", queued, ({ id, message }) => [link(id), muted(message)]),
    list("Undone", undone, ({ id, at }) => [link(id), muted("at ", moment(at))]),
    list("Spent on work that has not landed", spending.unlanded, ({ id, attempts, cost }) => [link(id), muted(cost, attempts > 0 && " in " + counted(attempts, "attempt"))]),
    list("Moved up to another model", steps_up, ({ id, from, to, why }) => [link(id), muted(`${from} to ${to}, since ${why}`)]),
    list("Filed by agents", created, ({ id, title, by }) => [link(id), title, muted("by " + by)]),
    list("Commands that agents were not allowed to run", denied?.commands ?? [], ({ id, command: line }) => [link(id), el("code", {}, line)], allow),
  ];
  return [el("div", { class: "remarks" }, ...lists)];
}

/** @param {string} id */
const link = (id) => itemLink(id, { class: "link" }, id);

/** @param {Child[]} content */
const muted = (...content) => el("span", { class: "muted" }, ...content);

/**
 * @template T
 * @param {string} title
 * @param {T[]} entries
 * @param {(entry: T) => Child[]} cells
 * @param {Child} [below]
 */
function list(title, entries, cells, below) {
  const rows = (/** @type {T[]} */ some) => el("ul", {}, ...some.map((entry) => el("li", { dir: "auto" }, ...cells(entry))));
  const later = entries.slice(ROWS_SHOWN);
  const more = later.length > 0 && el("details", {}, el("summary", { class: "link" }, `${later.length.toLocaleString()} more`), rows(later));
  return entries.length > 0 && el("section", { class: "case", "aria-label": title }, el("h2", {}, title), rows(entries.slice(0, ROWS_SHOWN)), more, below);
}
