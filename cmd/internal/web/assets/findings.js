// What the gate found in a piece of work, beside what its agent and its reviewer said of it.

import { el, sentence, withCode } from "./dom.js";

const FILES_SHOWN = 8;

/**
 * Draws held or landed work's findings. A part that is missing is left out, except that findings
 * with no word from the agent say so.
 * @param {Testimony} testimony
 */
export function findingsView({ findings, summary, explanation, review, review_outdated }) {
  const found = findings.length > 0 && column("Found", el("ul", {}, ...findings.map(findingRow)));
  const words = [explanation && quote("Its reason", explanation), summary && quote("Its summary", summary)];
  const silent = !explanation && !summary;
  const agent = silent ? found && column("The agent", el("p", { class: "muted" }, "It gave no reason.")) : column("The agent", ...words);
  return el("div", { class: "findings" }, found, agent, review && verdict(review, review_outdated));
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
const column = (title, ...content) => el("div", {}, el("h4", {}, title), ...content);

/**
 * @param {string} caption
 * @param {string} text
 */
const quote = (caption, text) => el("div", { class: "quote" }, el("span", { class: "muted" }, caption), said(text));

/** @param {string} text somebody's own words, which may be long enough to scroll */
const said = (text) => el("p", { class: "said", dir: "auto" }, text);

/** @param {Finding} finding */
function findingRow({ kind, message, files }) {
  const unnamed = (files ?? []).filter((file) => !message.includes(file));
  const rest = unnamed.length - FILES_SHOWN;
  const names = unnamed.slice(0, FILES_SHOWN).map((file) => el("code", {}, file));
  return el(
    "li",
    {},
    el("span", { class: "badge finding" }, kind.replaceAll("_", " ")),
    el("p", { dir: "auto" }, ...withCode(sentence(message))),
    names.length > 0 && el("p", { class: "files muted" }, ...names, rest > 0 && `and ${rest.toLocaleString()} more`),
  );
}

/**
 * @param {Verdict} review
 * @param {boolean} [outdated]
 */
function verdict({ verdict, by, text }, outdated) {
  const badge = el("span", { class: "badge " + (verdict === "approved" ? "fresh" : "failed") }, verdict);
  const who = el("span", { class: "muted" }, "by ", el("code", {}, by), outdated && ", at an earlier commit");
  return el("div", { class: "verdict" }, el("h4", {}, "The reviewer"), el("p", {}, badge, " ", who), text && said(text));
}
