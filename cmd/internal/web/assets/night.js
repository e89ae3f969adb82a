// The night: what deserves a look, what waits for a decision, what landed, and where the time went.

import { explain } from "./ask.js";
import { moment, span } from "./clock.js";
import { byID, command, counted, el, keptList, sentence, show } from "./dom.js";
import { heldCard } from "./held.js";
import { landedHead, landedRow, lookCard } from "./landed.js";
import { countNeeds } from "./needs.js";
import { remarks } from "./remarks.js";
import { LANDED_AT_A_TIME, refresh, setView, store } from "./store.js";
import { chartView, lengthOf } from "./timeline.js";

const SPANS = [["", "The last night"], ["24h", "24 hours"], ["3d", "3 days"], ["7d", "7 days"], ["30d", "30 days"]];

const chooser = el("select", { "aria-label": "How far back", change: () => setView({ since: chooser.value }) });
const [headline, figures, notes, foot, charts, rest] = [el("div"), el("div", { class: "figures" }), el("div", { class: "notes" }), el("div", { class: "foot" }), el("div"), el("div")];
const [looks, held, landed] = [keptList(), keptList(), keptList()];
const parts = {
  looks: part("Deserves a look", looks.element),
  held: part("Held for you", held.element),
  landed: part("Landed", el("div", { class: "landed" }, landedHead(), landed.element, foot)),
  time: part("Where the time went", charts),
};
const body = el("div", { class: "night-body" }, figures, notes, ...Object.values(parts), rest);
byID("night").append(el("div", { class: "night-head" }, headline, chooser), body);

/** @type {Map<string, {details: HTMLElement, summary: HTMLElement, view: ReturnType<typeof chartView>}>} by their starts */
const drawnCharts = new Map();

/**
 * @param {string} title
 * @param {HTMLElement} content
 */
function part(title, content) {
  return el("section", { "aria-label": title }, el("h2", {}, title), content);
}

export function drawNight() {
  const { night, nightFailure, board } = store;
  drawChooser();
  body.hidden = !night;
  show(headline, [night?.since, night?.target, night?.total, nightFailure?.message], () => heading(night, nightFailure));
  if (!night) return;
  const others = board ? countNeeds(board) - night.held.length : 0;
  const { spending, caveat, stopped } = night;
  show(figures, [night.total, night.look_at.length, night.held.length, others, spending], () => figuresOf(night, others));
  show(notes, [caveat, stopped], () => [caveat && el("p", { class: "callout warning" }, caveat), stopped && stoppedNote(stopped)]);

  parts.looks.hidden = !night.look_at.length;
  looks.draw(night.look_at, lookCard);
  parts.held.hidden = !night.held.length;
  held.draw(night.held, heldCard);
  parts.landed.hidden = !night.total;
  landed.draw(night.landed, landedRow);
  show(foot, night.total - night.landed.length, () => [moreButton(night.total - night.landed.length)]);
  parts.time.hidden = !night.charts.length;
  drawCharts(night.charts);
  show(rest, [night.undone, spending.unlanded, night.warnings, night.created, night.steps_up, night.denied], () => remarks(night));
}

function drawChooser() {
  const since = store.view.get("since") ?? "";
  const spans = SPANS.some(([value]) => value === since) ? SPANS : [...SPANS, [since, "Since " + since]];
  show(chooser, spans, () => spans.map(([value, text]) => el("option", { value }, text)));
  chooser.value = since;
}

/**
 * @param {Night | undefined} night
 * @param {Error | undefined} failure
 */
function heading(night, failure) {
  const problem = failure && !store.failure && el("p", { class: "problem", role: "alert" }, sentence(explain(failure).message), night && ". What you see may be out of date.");
  if (!night) return [problem || el("p", { class: "muted" }, "Loading…")];
  const count = night.total ? counted(night.total, "item") : "Nothing";
  return [el("h2", {}, `${count} landed on ${night.target} since `, moment(night.since)), problem];
}

/**
 * @param {Night} night
 * @param {number} others how many needs are no held work
 */
function figuresOf({ look_at, held, spending }, others) {
  const toBoard = others > 0 && el("button", { class: "link", "data-key": "needs", click: () => setView({ view: "" }) }, `${others.toLocaleString()} on the board`);
  const needs = held.length + Math.max(others, 0);
  const split = el("p", { class: "muted" }, held.length > 0 && `${held.length.toLocaleString()} held below`, held.length > 0 && toBoard && ", ", toBoard);
  return [
    figure("To look at", look_at.length.toLocaleString(), el("p", { class: "muted" }, look_at.length ? "landed with findings" : "nothing landed with a finding")),
    figure("Needs you", needs.toLocaleString(), needs ? split : el("p", { class: "muted" }, "nothing waits for you")),
    figure("Cost", spending.cost ?? "not known", ...costNotes(spending)),
  ];
}

/**
 * @param {string} name
 * @param {string} value
 * @param {import("./dom.js").Child[]} below
 */
const figure = (name, value, ...below) => el("div", { role: "group", "aria-label": name }, el("h3", {}, name), el("strong", {}, value), ...below);

/** @param {Spending} spending */
function costNotes({ cost, used, budgets }) {
  if (!budgets.length) return [el("p", { class: "muted", title: used }, cost ? "no budget was set" : "no agent here reported what it used")];
  return budgets.map(({ began, spent, limit, share }) => {
    const meter = el("meter", { value: String(Math.min(share, 1)), high: "0.9", optimum: "0", "aria-label": "Share of the budget" });
    return el("p", { class: "muted budget", title: used }, meter, el("span", {}, `${spent} of ${limit} for the run of `, moment(began)));
  });
}

/** @param {NonNullable<Night["stopped"]>} stopped */
function stoppedNote({ message, hint }) {
  return el("div", { class: "callout warning" }, el("p", {}, sentence(message), ". To go on:"), command(hint));
}

/** @param {number} left */
function moreButton(left) {
  const click = () => {
    store.landedLimit += LANDED_AT_A_TIME;
    void refresh();
  };
  return left > 0 && el("button", { class: "link", "data-key": "more", click }, `Show more of the other ${left.toLocaleString()}`);
}

/**
 * Only the longest chart starts open.
 * @param {Chart[]} all
 */
function drawCharts(all) {
  const longest = Math.max(...all.map(lengthOf));
  const starts = all.map(({ from }) => from);
  for (const from of drawnCharts.keys()) {
    if (!starts.includes(from)) drawnCharts.delete(from);
  }
  const elements = all.map((chart) => {
    const drawn = drawnCharts.get(chart.from) ?? newChart(lengthOf(chart) === longest);
    drawnCharts.set(chart.from, drawn);
    const jobs = new Set(chart.lanes.filter((lane) => lane.job).map((lane) => lane.name)).size;
    show(drawn.summary, [chart.to, jobs], () => [moment(chart.from), " to ", moment(chart.to), el("span", { class: "muted" }, ` · ${span(lengthOf(chart))}`, jobs > 0 && ` · ${counted(jobs, "job")}`)]);
    drawn.view.draw(chart);
    return drawn.details;
  });
  show(charts, starts, () => elements);
}

/** @param {boolean} open */
function newChart(open) {
  const summary = el("summary");
  const view = chartView();
  return { details: el("details", { class: "case", open }, summary, view.element), summary, view };
}
