// Where the time went: a lane for each job, and lanes for the reviews and the checks.

import { moment, span } from "./clock.js";
import { el, present, show } from "./dom.js";
import { shortName } from "./identity.js";
import { itemLink } from "./itemlink.js";

/** @type {Record<SpanKind, {one: string, all: string}>} */
const NAMES = {
  agent: { one: "Agent", all: "Agents" },
  setup: { one: "Set-up", all: "Set-up" },
  review: { one: "Review", all: "Reviews" },
  check: { one: "Check", all: "Checks" },
  waiting: { one: "Waiting", all: "Waiting" },
  pause: { one: "Paused", all: "Paused" },
};
const MOST_TICKS = 6;
const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3600_000];
const TICK_STEPS = [SECOND, 5 * SECOND, 15 * SECOND, 30 * SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 6 * HOUR, 24 * HOUR];
const ITEMS_NAMED = 8;
// A narrower bar, in hundredths of the chart, has no room for a name.
const NAMED_WIDTH = 6;

/** @param {{from: string, to: string}} stretch */
export const lengthOf = ({ from, to }) => Date.parse(to) - Date.parse(from);

/** A chart that is kept up to date by its `draw`. What the reader has pointed at stays described meanwhile. */
export function chartView() {
  const picture = el("div");
  const caption = el("p", { class: "caption muted", "aria-live": "polite" }, "Point at a bar, or go from bar to bar with the arrow keys.");
  return {
    element: el("div", { class: "chart" }, picture, caption),
    /** @param {Chart} chart */
    draw: (chart) => show(picture, chart, () => [totals(chart), lanes(chart, caption)]),
  };
}

/** @param {Chart} chart */
function totals(chart) {
  const entries = chart.totals.map(({ kind, seconds }) => el("li", {}, el("span", { class: "swatch", "data-kind": kind }), NAMES[kind].all, " ", el("strong", {}, span(seconds * SECOND))));
  const someFailed = chart.lanes.some((lane) => lane.bars.some((bar) => bar.failed));
  const failed = someFailed && el("li", {}, el("span", { class: "swatch failed", "data-kind": "waiting" }), "Failed or sent back");
  return el("ul", { class: "legend", "aria-label": "Totals" }, ...entries, failed);
}

/**
 * @param {Chart} chart
 * @param {HTMLElement} caption
 */
function lanes(chart, caption) {
  const start = Date.parse(chart.from);
  const length = Math.max(lengthOf(chart), 1);
  const place = (/** @type {number} */ time) => (100 * (time - start)) / length;
  const rows = chart.lanes.flatMap((lane, at) => {
    const name = lane.job ? shortName(lane.name) : NAMES[/** @type {SpanKind} */ (lane.name)].all;
    const repeats = chart.lanes[at - 1]?.name === lane.name;
    const bars = lane.bars.map((bar) => barView(bar, lane, place, caption));
    return [el("span", { class: "lane-name clip", title: lane.name }, !repeats && name), el("div", { class: "lane" }, ...bars)];
  });
  const grid = el("div", { class: "lanes", role: "group", "aria-label": "Timeline", keydown: step }, el("span"), axis(start, length, place), ...rows);
  grid.querySelector(".span")?.setAttribute("tabindex", "0");
  return grid;
}

/**
 * @param {number} start
 * @param {number} length
 * @param {(time: number) => number} place
 */
function axis(start, length, place) {
  const every = TICK_STEPS.find((step) => length / step <= MOST_TICKS) ?? 7 * 24 * HOUR;
  const zone = new Date(start).getTimezoneOffset() * MINUTE;
  const ticks = [];
  for (let time = Math.ceil((start - zone) / every) * every + zone; time < start + length; time += every) {
    const tick = el("span", {}, tickText(new Date(time), every));
    tick.style.left = place(time) + "%";
    ticks.push(tick);
  }
  return el("div", { class: "axis", "aria-hidden": "true" }, ...ticks);
}

/**
 * @param {Date} date
 * @param {number} every
 */
function tickText(date, every) {
  if (every >= 24 * HOUR) return date.toLocaleDateString([], { month: "short", day: "numeric" });
  return date.toLocaleTimeString([], { timeStyle: every < MINUTE ? "medium" : "short" });
}

/**
 * @param {Bar} bar
 * @param {Lane} lane
 * @param {(time: number) => number} place
 * @param {HTMLElement} caption
 */
function barView(bar, lane, place, caption) {
  const left = place(Date.parse(bar.from));
  const width = place(Date.parse(bar.to)) - left;
  const describe = () => caption.replaceChildren(...present(description(bar, lane)));
  const label = [NAMES[bar.kind].one, bar.items?.join(", "), span(lengthOf(bar)), endOf(bar)].filter(Boolean).join(", ");
  const attributes = { class: "span", role: "img", tabindex: "-1", "aria-label": label, "data-kind": bar.kind, "data-key": lane.name + bar.kind + bar.from };
  const named = width >= NAMED_WIDTH && bar.items?.length === 1;
  const element = el("div", { ...attributes, pointermove: describe, focus: describe }, named && bar.items?.[0]);
  element.classList.toggle("failed", bar.failed === true);
  element.style.left = left + "%";
  element.style.width = width + "%";
  return element;
}

/** @param {Bar} bar */
function endOf({ running, outcome, failed }) {
  if (running) return outcome || "still going";
  return outcome || (failed ? "failed" : "");
}

/**
 * @param {Bar} bar
 * @param {Lane} lane
 * @returns {import("./dom.js").Child[]}
 */
function description(bar, lane) {
  const items = bar.items ?? [];
  const links = items.slice(0, ITEMS_NAMED).flatMap((id, at) => [at ? ", " : " · ", itemLink(id, {}, id)]);
  const rest = items.length - ITEMS_NAMED;
  return [
    el("strong", {}, NAMES[bar.kind].one, lane.job && " " + shortName(lane.name)),
    ...links,
    rest > 0 && ` and ${rest} more`,
    bar.kind === "check" && !items.length && " · no item's work",
    " · from ",
    moment(bar.from),
    ` for ${span(lengthOf(bar))}`,
    endOf(bar) && " · " + endOf(bar),
  ];
}

/**
 * Moves the focus along a lane, or to the bar that is nearest in the next lane.
 * @param {Event} event
 */
function step(event) {
  const { key, target } = /** @type {KeyboardEvent & {target: HTMLElement}} */ (event);
  const grid = [...(target.closest(".lanes")?.querySelectorAll(".lane") ?? [])];
  const at = grid.findIndex((lane) => lane.contains(target));
  const nearestIn = (/** @type {Element | undefined} */ lane) => {
    const bars = /** @type {HTMLElement[]} */ ([...(lane?.children ?? [])]);
    return bars.findLast((bar) => bar.offsetLeft <= target.offsetLeft) ?? bars[0];
  };
  const moves = { ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling, ArrowUp: nearestIn(grid[at - 1]), ArrowDown: nearestIn(grid[at + 1]) };
  if (!Object.hasOwn(moves, key)) return;
  event.preventDefault();
  const next = moves[/** @type {keyof typeof moves} */ (key)];
  if (next instanceof HTMLElement) next.focus();
}
