// The top of an open card: what is going on with it, and what a person can do about that.

import { holder, returnedBadge, troubleBadge, troubleText } from "./card.js";
import { ago, countdown, isLive } from "./clock.js";
import { el, fullSentence, sentence, withCode } from "./dom.js";
import { findingsView } from "./findings.js";
import { landingOf } from "./landing.js";
import { openLandingLog, openLog } from "./log.js";
import { mustWait, stackView } from "./stack.js";
import { store } from "./store.js";
import { committing } from "./unseen.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {string} tone
 * @param {Child[]} content
 */
const callout = (tone, ...content) => el("div", { class: "callout " + tone }, ...content);

/** @param {string} text somebody's own words */
const said = (text) => el("p", { class: "said", dir: "auto" }, text);

/** @param {Sheet} sheet */
export function situation(sheet) {
  const { card, hold } = sheet;
  const { claim, question, returned, note, uncommitted } = card;
  const trouble = card.need ?? card.stuck;
  const model = card.model && el("span", { class: "tag", title: "Its model" }, card.model);
  return [
    isLive(claim) &&
      callout("lease", holder(card, claim), model, el("span", { class: "clip muted" }, "since ", ago(claim.claimed_at), claim.branch && " on " + claim.branch, claim.host && " at " + claim.host), countdown(claim.expires_at)),
    isLive(claim) && card.caution && callout("warning", sentence(card.caution)),
    question && questionCallout(question),
    hold && heldWork(hold, card),
    !question && !hold && trouble && troubleCallout(card, trouble),
    stackCallout(card),
    returned && returnCallout(sheet, returned),
    note && !trouble?.message.includes(note.text) && callout("", el("p", {}, el("strong", {}, note.by), " left a note at ", ago(note.at)), said(note.text)),
    uncommitted && callout("warning", el("p", {}, "Its page is uncommitted, so agents in other worktrees do not see the change."), committing(uncommitted, card.path)),
  ];
}

/** @param {Question} question */
function questionCallout({ asked_by, asked_at, stopped, text }) {
  const headline = el("p", {}, el("strong", {}, asked_by), stopped ? " stopped its agent at " : " asked at ", ago(asked_at));
  if (!stopped) return callout("question", headline, said(text));
  return callout("warning", headline, el("p", { class: "muted" }, "Its work is kept. No agent takes it until you have it go on."));
}

/**
 * @param {Card} card
 * @param {Trouble} trouble
 */
function troubleCallout(card, trouble) {
  const what = el("p", {}, troubleBadge(trouble), " ", troubleText(trouble), " ", pullLink(card));
  return callout(trouble.kind, what, el("p", { class: "muted" }, ...withCode(advice(card, trouble))));
}

/** @param {Card} card */
export function stackCallout({ stack }) {
  const view = stackView(stack);
  return view && callout("", view);
}

/**
 * @param {Hold} hold
 * @param {Card} card
 */
export function heldWork(hold, card) {
  const why = hold.unreviewed ? fullSentence(hold.message) : "The gate has left it for you.";
  const approve = mustWait(card.stack) ? "Approve it once what it waits for can land" : "Approve it";
  const ways = el("span", { class: "muted" }, approve + ", or reject it with feedback for the next agent.");
  const headline = el("p", {}, el("span", { class: "badge review" }, "held"), " ", why, " ", ways);
  return el("section", { class: "callout held", "aria-label": "Findings" }, headline, findingsView(hold));
}

/**
 * Says what the card's own button does, and only where it has none what to do in a terminal.
 * @param {Card} card
 * @param {Trouble} trouble
 */
function advice(card, trouble) {
  const { actions } = card;
  if (actions.includes("vouch")) return "Its text is withheld from agents. Vouch links to the issue, and marks it ready once you have read it.";
  if (mustWait(card.stack)) return "It cannot land before the work that it is built on.";
  if (actions.includes("land")) return landingOf(card).advice;
  if (actions.includes("replan")) return "Read what changed below, and edit the page if it no longer fits. Agents can take it once you replan it and commit that.";
  if (actions.includes("reoffer")) return "Offered again, it goes to the next agent, with whatever is on its branch.";
  if (actions.includes("accept")) return "Mark it done to accept it.";
  return sentence(trouble.hint);
}

/** @param {Card} card */
const pullLink = ({ open_pull_request: href }) => href && /^https?:/.test(href) && el("a", { class: "out", href, target: "_blank", rel: "noopener noreferrer" }, href);

/** @param {() => unknown} click */
const readLog = (click) => el("button", { class: "link", "data-key": "read-log", click }, "Read the log");

/**
 * @param {Sheet} sheet
 * @param {NonNullable<Card["returned"]>} returned
 */
function returnCallout({ card, check }, returned) {
  const times = returned.attempts > 1 ? ` ${returned.attempts} times, the last with:` : " with:";
  const failed = returned.reason === "check_failed" && check && !check.passed;
  const log = failed && el("p", {}, readLog(() => openLog(card, check.log)));
  return callout("", el("p", {}, returnedBadge(returned), " It came back", times), said(returned.feedback), log);
}

/**
 * How the last check of the item's work ended, or that there has been none.
 * @param {Sheet} sheet
 */
export function checkResult({ card, check, hold }) {
  if (store.board?.landing.running?.items.includes(card.id)) {
    return callout("", el("p", {}, el("span", { class: "badge checking" }, "checking"), " It is being checked now. ", readLog(openLandingLog)));
  }
  const { merges, advice } = landingOf(card);
  const mayLand = card.actions.includes("land") && !hold && !mustWait(card.stack);
  if (!merges && mayLand) return callout("", el("p", {}, advice, " ", pullLink(card)));
  if (!check) return mayLand && callout("", el("p", {}, el("span", { class: "badge" }, "not checked yet"), " ", ...withCode(advice)));
  const badge = el("span", { class: "badge " + (check.passed ? "fresh" : "failed") }, check.passed ? "check passed" : "check failed");
  const result = el("p", {}, badge, " ", check.outdated && "That was before it was finished again. ", readLog(() => openLog(card, check.log)));
  return callout("", result, mayLand && el("p", { class: "muted" }, ...withCode(advice)));
}
