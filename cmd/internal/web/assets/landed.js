// One item that has landed: as a row of the night's list, or with its findings.

import { changesView, tally } from "./changes.js";
import { moment } from "./clock.js";
import { counted, el, unfolding } from "./dom.js";
import { findingsView } from "./findings.js";
import { itemLink } from "./itemlink.js";
import { undo } from "./undo.js";

const FATES = { page_gone: "page gone", reopened: "opened again", landed_again: "landed again later" };

export const landedHead = () =>
  el("div", { class: "landed-row landed-head", "aria-hidden": "true" }, ...["When", "Item", "Change", "Verdict", "Attempts", "Model", "Cost"].map((name) => el("span", {}, name)));

/** @param {LandedItem} item */
export function landedRow(item) {
  const look = item.findings.length > 0 && el("span", { class: "badge stale" }, counted(item.findings.length, "finding"));
  const what = el(
    "span",
    { class: "what" },
    el("span", { class: "name" }, el("span", { class: "clip", dir: "auto" }, item.title || item.id), look, fate(item)),
    el("span", { class: "clip muted", dir: "auto" }, item.summary || "No summary is on record."),
  );
  const figures = [size(item), verdict(item), attempts(item), item.model ?? "", item.cost ?? ""].map((figure) => el("span", { class: "figure" }, figure));
  const row = el("summary", { class: "landed-row", "data-key": `landed ${item.id} ${item.commits}` }, el("span", { class: "when muted" }, moment(item.at)), what, ...figures);
  return unfolding(row, () => [findingsView(item), footnote(item), tools(item), ...diffs(item)]);
}

/** @param {LandedItem} item */
export function lookCard(item) {
  const facts = el("p", { class: "muted" }, "Landed at ", moment(item.at), " · ", size(item), " · ", acceptance(item));
  const name = item.title || item.id;
  const title = el("h3", { dir: "auto" }, item.path ? itemLink(item.path, { "data-key": "look " + item.id }, name) : name, " ", fate(item));
  const read = el("summary", { class: "link", "data-key": "read " + item.id }, "Read the changes");
  return el(
    "article",
    { class: "case", "aria-label": item.id },
    el("header", {}, el("div", {}, title, facts), undoButton(item)),
    findingsView(item),
    unfolding(read, () => diffs(item)),
  );
}

/** @param {LandedItem} item */
const fate = (item) => item.fate && el("span", { class: "badge", title: "Its code is still on the target" }, FATES[item.fate]);

/** @param {LandedItem} item */
const size = (item) => (item.commits.length ? el("span", {}, counted(item.files.length, "file"), " ", tally(item)) : "commit not known");

/** @param {LandedItem} item */
const attempts = (item) => el("span", {}, String(item.attempts), el("span", { class: "unit" }, item.attempts === 1 ? " attempt" : " attempts"));

/** @param {LandedItem} item */
function verdict({ review, overridden_by }) {
  if (overridden_by) return el("span", { class: "badge stale", title: overridden_by + " had it land" }, "overridden");
  if (!review) return el("span", { class: "muted" }, "not reviewed");
  return el("span", { class: "badge " + (review.verdict === "approved" ? "fresh" : "stale") }, review.verdict);
}

/**
 * Who let it land with its findings.
 * @param {LandedItem} item
 */
function acceptance({ review, overridden_by }) {
  if (overridden_by) return overridden_by + " had it land";
  return review ? `${review.verdict} by its reviewer` : "nobody reviewed it";
}

/** @param {LandedItem} item */
function footnote({ review, overridden_by, used }) {
  const sentences = [
    overridden_by && `${overridden_by} had it land in spite of the gate.`,
    review?.model && `Its reviewer's model was ${review.model}.`,
    used && `Its attempts and reviews used ${used}.`,
  ];
  return sentences.some(Boolean) && el("p", { class: "muted" }, sentences.filter(Boolean).join(" "));
}

/** @param {LandedItem} item */
function tools(item) {
  const card = item.path && itemLink(item.path, { class: "link" }, "Open its card");
  return el("div", { class: "buttons" }, undoButton(item), card);
}

/** @param {LandedItem} item */
function undoButton(item) {
  if (!item.path) return el("span", { class: "muted" }, "With no page, only git can revert it.");
  const attributes = { class: "small", "aria-label": "Undo " + item.id, "data-key": "undo " + item.id, click: () => undo(item) };
  return item.commits.length > 0 && el("button", attributes, "Undo…");
}

/** @param {LandedItem} item */
function diffs({ id, commits, path }) {
  return commits.map((commit) => {
    const view = changesView({ item: id, commit }, path);
    void view.update();
    return view.element;
  });
}
