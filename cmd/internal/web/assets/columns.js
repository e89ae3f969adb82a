// The columns. An unchanged card keeps its element, and so its focus and its place.

import { cardElement } from "./card.js";
import { byID, el, keepingFocus, show } from "./dom.js";
import { CARDS_AT_A_TIME, FILTERS, notify, refresh, store } from "./store.js";

const root = byID("columns");

/** @type {Map<ColumnID, ReturnType<typeof frame>>} */
const frames = new Map();
/** @type {Map<string, {signature: string, card: Card, element: HTMLElement}>} by path */
let drawn = new Map();
/** @type {ColumnID | undefined} the one column that a narrow screen shows */
let chosen;

/** @param {EventTarget | null} target */
export function cardAt(target) {
  const path = target instanceof Element && target.closest(".card")?.getAttribute("data-path");
  return path ? cardOf(path) : undefined;
}

/** @param {string} path */
export const cardOf = (path) => drawn.get(path)?.card;

/** @param {EventTarget | null} target */
export function columnAt(target) {
  const id = target instanceof Element && target.closest(".column")?.getAttribute("data-column");
  return store.board?.columns.find((column) => column.id === id);
}

/** @param {Column} column */
function frame({ id, title }) {
  const count = el("span", { class: "count" });
  const list = el("ul");
  const more = el("button", {
    class: "quiet more",
    click() {
      store.limits.set(id, 2 * (store.limits.get(id) ?? CARDS_AT_A_TIME));
      void refresh();
    },
  });
  const heading = el("h2", {}, el("span", { class: "dot" }), title, " ", count);
  const section = el("section", { class: "column", "data-column": id, "aria-label": title }, heading, el("div", { class: "scroll" }, list, more));
  root.append(section);
  return { section, count, list, more };
}

/** @param {Kanban} board */
export function drawColumns(board) {
  const before = drawn;
  drawn = new Map();
  const shown = board.columns.filter((column) => column.accepts || column.total);
  const current = currentColumn(shown);
  keepingFocus(root, () => {
    for (const column of board.columns) {
      const parts = frames.get(column.id) ?? frame(column);
      frames.set(column.id, parts);
      const elements = column.cards.map((card) => {
        const next = card.path === (board.in_filter ?? board).next?.path;
        const checking = board.landing.running?.items.includes(card.id) ?? false;
        const signature = JSON.stringify([card, next, checking, board.actor]);
        const old = before.get(card.path);
        const element = old?.signature === signature ? old.element : cardElement(card, next, checking);
        drawn.set(card.path, { signature, card, element });
        return element;
      });
      arrange(parts.list, elements);
      parts.section.hidden = !shown.includes(column);
      parts.section.classList.toggle("empty", column.total === 0);
      parts.section.classList.toggle("current", column.id === current);
      parts.count.textContent = column.total.toLocaleString();
      parts.more.hidden = column.total === column.cards.length;
      parts.more.textContent = `Show more of ${(column.total - column.cards.length).toLocaleString()}`;
      // Tab stops once in each column, and the arrows do the rest.
      elements.forEach((element, at) => element.querySelector("a")?.setAttribute("tabindex", at ? "-1" : "0"));
    }
  });
  root.classList.toggle("filtered", FILTERS.some((key) => store.view.has(key)));
  root.classList.toggle("searched", FILTERS.some((key) => key !== "stuck" && store.view.has(key)));
  drawTabs(shown, current);
}

/**
 * @param {HTMLElement} list
 * @param {HTMLElement[]} elements
 */
function arrange(list, elements) {
  const wanted = new Set(elements);
  for (const child of [...list.children]) {
    if (!wanted.has(/** @type {HTMLElement} */ (child))) child.remove();
  }
  let next = list.firstElementChild;
  for (const element of elements) {
    if (element === next) next = next.nextElementSibling;
    else list.insertBefore(element, next);
  }
}

/** @param {Column[]} columns */
function currentColumn(columns) {
  const filtered = FILTERS.some((key) => store.view.has(key));
  const filled = columns.filter((column) => column.total).map((column) => column.id);
  if (chosen && (!filtered || filled.includes(chosen))) return chosen;
  return filled.includes("ready") ? "ready" : (filled[0] ?? "ready");
}

/**
 * @param {Column[]} columns
 * @param {ColumnID} current
 */
function drawTabs(columns, current) {
  /** @param {Column} column */
  const tab = ({ id, title, total }) => {
    const click = () => {
      chosen = id;
      notify();
    };
    return el("button", { "aria-pressed": String(id === current), "data-key": id, click }, title, " ", el("span", { class: "count" }, total.toLocaleString()));
  };
  show(byID("tabs"), [current, columns.map(({ id, total }) => [id, total])], () => columns.map(tab));
}
