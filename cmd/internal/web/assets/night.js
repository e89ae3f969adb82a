// The night: what deserves a look, what waits for a decision, what landed, and where the time went.

import { explain } from "./ask.js";
import { moment, span } from "./clock.js";
import { byID, counted, el, keptList, sentence, show } from "./dom.js";
import { drawFigures } from "./figures.js";
import { heldCard } from "./held.js";
import { landedHead, landedRow, lookCard } from "./landed.js";
import { stoppedNote } from "./needs.js";
import { remarks } from "./remarks.js";
import { LANDED_AT_A_TIME, refresh, setView, store } from "./store.js";
import { chartView, lengthOf } from "./timeline.js";

const SPANS = [["", "The last night"], ["24h", "24 hours"], ["3d", "3 days"], ["7d", "7 days"], ["30d", "30 days"]];

const chooser = el("select", { "aria-label": "How far back", change: () => setView({ since: chooser.value }) });
const headline = el("div");
const figures = el("div", { class: "figures" });
const notes = el("div", { class: "notes" });
const looks = keptList();
const held = keptList();
const landed = keptList();
const foot = el("div", { class: "foot" });
const charts = el("div");
const rest = el("div");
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
  return el("section", { "aria-label": title, tabindex: "-1" }, el("h2", {}, title), content);
}

export function drawNight() {
  const { night, nightFailure } = store;
  drawChooser();
  body.hidden = !night;
  show(headline, [night?.since, night?.target, night?.items, nightFailure?.message], () => heading(night, nightFailure));
  if (!night) return;
  const { spending, stopped } = night;
  drawFigures(figures, night, parts);
  show(notes, stopped ?? "", () => [stopped && stoppedNote(stopped)]);

  parts.looks.hidden = !night.look_at.length;
  looks.draw(night.look_at, lookCard);
  parts.held.hidden = !night.held.length;
  held.draw(night.held, heldCard);
  parts.landed.hidden = !night.total;
  landed.draw(night.landed, landedRow);
  show(foot, night.total - night.landed.length, () => [moreButton(night.total - night.landed.length)]);
  parts.time.hidden = !night.charts.length;
  drawCharts(night.charts);
  show(rest, [night.queued, night.undone, spending.unlanded, night.warnings, night.created, night.steps_up, night.denied], () => remarks(night));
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
  const count = night.items ? counted(night.items, "item") : "Nothing";
  return [el("h2", {}, `${count} landed on ${night.target} since `, moment(night.since)), problem];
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
    show(drawn.summary, chart.to, () => chartTitle(chart));
    drawn.view.draw(chart);
    return drawn.details;
  });
  show(charts, starts, () => elements);
}

/** @param {Chart} chart */
function chartTitle(chart) {
  const jobs = new Set(chart.lanes.filter((lane) => lane.job).map((lane) => lane.name)).size;
  const size = el("span", { class: "muted" }, ` · ${span(lengthOf(chart))}`, jobs > 0 && ` · ${counted(jobs, "job")}`);
  return [moment(chart.from), " to ", moment(chart.to), size];
}

/** @param {boolean} open */
function newChart(open) {
  const summary = el("summary");
  const view = chartView();
  return { details: el("details", { class: "case", open }, summary, view.element), summary, view };
}
