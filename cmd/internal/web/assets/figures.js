// The figures at the top of the night, each with a way to its part of the page.

import { moment, span } from "./clock.js";
import { el, show } from "./dom.js";
import { countNeeds } from "./needs.js";
import { setView, store } from "./store.js";
import { lengthOf } from "./timeline.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {HTMLElement} parent
 * @param {Night} night
 * @param {Record<"looks" | "held" | "landed" | "time", HTMLElement>} parts
 */
export function drawFigures(parent, night, parts) {
  const { items: total, spending, charts } = night;
  const looks = night.look_at.length;
  const held = night.held.length;
  const others = Math.max(0, (store.board ? countNeeds(store.board) : 0) - held);
  const time = charts.length ? span(charts.reduce((sum, chart) => sum + lengthOf(chart), 0)) : "";
  const going = charts.some((chart) => chart.lanes.some((lane) => lane.bars.some((bar) => bar.running)));
  show(parent, [total, looks, held, others, time, going, spending], () => [
    figure("To look at", looks.toLocaleString(), note(looks ? jump("landed with findings", parts.looks) : "no findings")),
    figure("Needs you", (held + others).toLocaleString(), needsNote(held, others, parts.held)),
    figure("Landed", total.toLocaleString(), note(total > 0 && jump("each item", parts.landed))),
    figure("Time", time || "none", note(time && jump(going ? "still going" : "where it went", parts.time))),
    figure("Cost", spending.cost ?? "not known", ...costNotes(spending)),
  ]);
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Child[]} below
 */
const figure = (name, value, ...below) => el("div", { role: "group", "aria-label": name }, el("h3", {}, name), el("strong", {}, value), ...below);

/** @param {Child[]} content */
const note = (...content) => el("p", { class: "muted" }, ...content);

/**
 * @param {string} text
 * @param {HTMLElement} part
 */
function jump(text, part) {
  const click = () => {
    part.scrollIntoView();
    part.focus({ preventScroll: true });
  };
  return el("button", { class: "link", "data-key": part.ariaLabel ?? "", click }, text);
}

/**
 * @param {number} held
 * @param {number} others how many needs are no held work
 * @param {HTMLElement} part
 */
function needsNote(held, others, part) {
  if (!held && !others) return note("nothing waits for you");
  const toBoard = el("button", { class: "link", "data-key": "needs", click: () => setView({ view: "" }) }, `${others.toLocaleString()} on the board`);
  return note(held > 0 && jump(`${held.toLocaleString()} held`, part), held > 0 && others > 0 && ", ", others > 0 && toBoard);
}

/** @param {Spending} spending */
function costNotes({ cost, used, budgets }) {
  if (!budgets.length) return [el("p", { class: "muted", title: used }, cost ? "no budget was set" : "no agent here reported any")];
  return budgets.map(({ began, spent, limit, share }) => {
    const meter = el("meter", { value: String(Math.min(share, 1)), high: "0.9", optimum: "0", "aria-label": "Share of the budget" });
    return el("p", { class: "muted budget", title: used }, meter, el("span", {}, `${spent} of ${limit} for the run of `, moment(began)));
  });
}
