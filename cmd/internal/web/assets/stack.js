// The other work that lands with an item, or that it has to wait for.

import { el, wantsNewTab } from "./dom.js";
import { itemLink } from "./itemlink.js";

/** @param {Stack | undefined} stack */
export const mustWait = (stack) => Boolean(stack?.waits_for.length);

/** @param {Stack | undefined} stack */
export const bringsOthers = (stack) => Boolean(stack?.with.length);

/**
 * It is false for work that lands alone.
 * @param {Stack | undefined} stack
 */
export function stackView(stack) {
  if (!stack) return false;
  if (mustWait(stack)) return group("Waits for", stack.waits_for, "It is built on that work, which has to be able to land first.");
  return bringsOthers(stack) && group("Lands with it", stack.with, "Each still has to pass the gate and the check.");
}

/**
 * @param {string} title
 * @param {Companion[]} items
 * @param {string} note
 */
function group(title, items, note) {
  const attributes = { class: "stack", role: "group", "aria-label": title, click: leaveQuestion };
  return el("div", attributes, el("h4", {}, title), el("ul", {}, ...items.map(row)), el("p", { class: "muted" }, note));
}

/** @param {Companion} item */
function row({ id, path, title }) {
  const name = path && itemLink(path, { dir: "auto", "data-key": "stack " + id }, title || id);
  return el("li", {}, name, " ", el("span", { class: "muted" }, id));
}

/**
 * A link opens its card, which would lie behind a question.
 * @param {Event} event
 */
function leaveQuestion(event) {
  if (!(event.target instanceof HTMLAnchorElement) || wantsNewTab(event)) return;
  const question = /** @type {HTMLDialogElement | null} */ (event.target.closest("dialog.ask"));
  question?.close();
}
