// The keyboard: going from card to card, and acting on the one in focus.

import { chooseColumn, claim, move, release } from "./actions.js";
import { ask } from "./ask.js";
import { inTurn } from "./attempt.js";
import { cardAt, cardOf } from "./columns.js";
import { byID, byKey, el } from "./dom.js";
import { addTask, editCard } from "./editor.js";
import { focusSearch } from "./filters.js";
import { store } from "./store.js";

const SHORTCUTS = [
  ["/", "Filter"],
  ["N", "Add a task"],
  ["← ↑ ↓ →", "Go from card to card"],
  ["Enter", "Open the card"],
  ["Shift ← →", "Move it one column"],
  ["M", "Move it to any column"],
  ["E", "Edit it"],
  ["C", "Claim it, or renew your lease"],
  ["R", "Release it"],
  ["Esc", "Close"],
];

export function showShortcuts() {
  const rows = SHORTCUTS.flatMap(([keys, meaning]) => [el("dt", {}, el("kbd", {}, keys)), el("dd", {}, meaning)]);
  void ask("Keyboard", [el("dl", { class: "facts" }, ...rows)]);
}

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, select, textarea, dialog")) return;
    const action = actionFor(event, target);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 * @returns {(() => void) | undefined}
 */
function actionFor({ key, shiftKey, repeat }, target) {
  if (key === "/") return focusSearch;
  if (key === "?") return showShortcuts;
  if (key.toLowerCase() === "n" && !repeat) return addTask;
  const card = cardAt(target);
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0;
  const down = { ArrowUp: -1, ArrowDown: 1 }[key] ?? 0;
  if ((across || down) && !shiftKey && (card || target === document.body)) return () => step(target, across, down);
  // A key held down must not edit pages again and again.
  if (!card || repeat) return undefined;
  if (across) return () => following(card, (now) => shift(now, across));
  return {
    m: () => following(card, chooseColumn),
    e: () => following(card, editCard),
    c: () => following(card, claim),
    r: () => following(card, release),
  }[key.toLowerCase()];
}

/**
 * @param {HTMLElement} from
 * @param {number} across
 * @param {number} down
 */
function step(from, across, down) {
  const grid = [...byID("columns").children]
    .map((column) => [.../** @type {NodeListOf<HTMLElement>} */ (column.querySelectorAll("a.title"))])
    .filter((links) => links[0]?.offsetParent);
  const at = grid.findIndex((links) => links.includes(from));
  if (at < 0) return grid[0]?.[0].focus();
  const links = grid[at + across] ?? grid[at];
  const link = links[Math.max(0, Math.min(grid[at].indexOf(from) + down, links.length - 1))];
  link.focus({ preventScroll: true });
  link.closest(".card")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * @param {Card} card
 * @param {number} across
 */
async function shift(card, across) {
  const columns = store.board?.columns.filter((column) => column.accepts || column.id === card.column) ?? [];
  const column = columns[columns.findIndex(({ id }) => id === card.column) + across];
  if (column) await move(card, column);
}

/**
 * Acts on the card as earlier keys have left it, and brings it into view once that
 * has put it somewhere else.
 * @param {Card} card
 * @param {(card: Card) => Promise<unknown>} action
 */
async function following(card, action) {
  await inTurn(() => action(cardOf(card.path) ?? card));
  const link = byKey(byID("columns"), card.path);
  if (document.activeElement === document.body) link?.focus();
  if (document.activeElement === link) link?.closest(".card")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
