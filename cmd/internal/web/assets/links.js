// The picture of what an item waits for and what it unblocks.

import { el } from "./dom.js";
import { itemLink } from "./itemlink.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {Sheet} sheet */
export function linksPicture({ card, waits_for, unblocks }) {
  if (!waits_for.total && !unblocks.total) return el("p", { class: "muted" }, "It waits for nothing, and nothing waits for it.");
  const left = nodes(waits_for);
  const right = nodes(unblocks);
  const rows = Math.max(left.length, right.length);
  const self = el("div", { class: "node self", "data-column": card.column }, ...label(card.id, card.title, ""));
  return el(
    "div",
    { class: "picture" },
    ...(left.length ? [side("Waits for", left), wires(left.length, rows, true)] : []),
    el("div", { class: "side centre" }, el("div", { class: "nodes" }, self)),
    ...(right.length ? [wires(right.length, rows, false), side("Unblocks", right)] : []),
  );
}

/**
 * @param {string} title
 * @param {HTMLElement[]} nodes
 */
const side = (title, nodes) => el("div", { class: "side" }, el("h4", {}, title), el("div", { class: "nodes" }, ...nodes));

/** @param {Links} side */
function nodes({ links, total }) {
  const drawn = links.map(({ id, path, title, column, relation }) => {
    if (!path) return el("div", { class: "node missing" }, ...label(id, "No such item", relation ?? ""));
    const state = [column?.replace("_", " "), relation].filter(Boolean).join(", ");
    return itemLink(path, { class: "node", "data-column": column, title, "data-key": path }, ...label(id, title, state));
  });
  return total > links.length ? [...drawn, el("div", { class: "node rest" }, `and ${(total - links.length).toLocaleString()} more`)] : drawn;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string} state
 */
function label(id, title, state) {
  return [
    el("span", { class: "clip", dir: "auto" }, title),
    el("span", { class: "clip muted" }, el("span", { class: "dot" }), state && state + " · ", el("span", { class: "id" }, id)),
  ];
}

/**
 * Joins count nodes to the item. Nodes are equally tall and centred, so a row
 * is one unit of the drawing and nothing has to be measured.
 * @param {number} count
 * @param {number} rows
 * @param {boolean} inward
 */
function wires(count, rows, inward) {
  let route = "";
  for (let row = 0; row < count; row++) {
    const ends = [(rows - count) / 2 + row + 0.5, rows / 2];
    const [from, to] = inward ? ends : ends.reverse();
    route += `M0 ${from} C5 ${from} 4 ${to} 8 ${to} H10 m-1.4 -0.07 l1.4 0.07 l-1.4 0.07 `;
  }
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", route);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", `0 0 10 ${rows}`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.append(path);
  return el("div", { class: "wires", "aria-hidden": "true" }, svg);
}
