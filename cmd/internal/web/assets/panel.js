// What the panels above the columns are made of.

import { el } from "./dom.js";
import { itemLink } from "./itemlink.js";
import { notify } from "./store.js";

/** @typedef {import("./dom.js").Child} Child */

export const ROWS = { needs: 5, working: 8, landing: 3, returned: 2 };

/** @type {Set<string>} the panels that show all their rows */
const expanded = new Set();

/** What a panel's drawing depends on, besides the board. */
export const panelState = () => [...expanded];

/**
 * @param {string} title
 * @param {number} count
 * @param {Child[]} tools
 */
export const head = (title, count, ...tools) => el("div", { class: "panel-head" }, el("h2", {}, title, " ", count && el("span", { class: "count" }, count.toLocaleString())), ...tools);

/**
 * Shows the first rows, and says how many it leaves out.
 * @param {keyof typeof ROWS} name
 * @param {HTMLElement[]} all
 * @param {number} total
 * @param {number} [first] how many to show
 */
export function rows(name, all, total, first = ROWS[name]) {
  const long = all.length > first + 1;
  const open = expanded.has(name) || !long;
  const click = () => {
    if (!expanded.delete(name)) expanded.add(name);
    notify();
  };
  return [
    el("ul", { class: "rows" }, ...(open ? all : all.slice(0, first))),
    open && total > all.length && el("p", { class: "muted" }, `and ${(total - all.length).toLocaleString()} more in the columns`),
    long && el("button", { class: "link", "aria-expanded": String(open), "data-key": "all-" + name, click }, open ? "Show fewer" : `Show ${(total - first).toLocaleString()} more`),
  ];
}

/**
 * A button for one card, which is named for those who cannot see its row.
 * @param {string} text
 * @param {Card} card
 * @param {(card: Card) => unknown} action
 */
export function actButton(text, card, action) {
  return el("button", { class: "small", "aria-label": `${text} ${card.id}`, "data-key": text + card.path, click: () => action(card) }, text);
}

/** @param {Card} card */
export const titleLink = (card) => itemLink(card.path, { class: "clip", dir: "auto", title: card.title, "data-key": card.path }, card.title);
