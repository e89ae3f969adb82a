// The panel of what needs a person.

import { troubleBadge, troubleText } from "./card.js";
import { answer, answerLabel, reoffer } from "./decide.js";
import { command, el, sentence } from "./dom.js";
import { editCard } from "./editor.js";
import { openLandingLog } from "./log.js";
import { actButton, head, rows, titleLink } from "./panel.js";
import { openCard, setView, store } from "./store.js";
import { vouch } from "./vouch.js";

/** @param {Kanban} board */
export const countNeeds = ({ needs_you, alerts }) => needs_you.reduce((sum, kind) => sum + kind.total, alerts.length);

/** @param {Kanban} board */
export function needsPanel(board) {
  const { needs_you, alerts } = board;
  const total = countNeeds(board);
  const stopped = board.stopped && stoppedNote(board.stopped);
  if (!total) return [head("Needs you", 0), stopped ?? el("p", { class: "muted" }, "Nothing needs you.")];
  const only = store.view.get("stuck");
  const chips = needs_you.map(({ kind, total, noun }) => {
    const click = () => setView({ stuck: only === kind ? "" : kind });
    return el("button", { class: "badge " + kind, "aria-pressed": String(only === kind), title: "Show only these", "data-key": kind, click }, `${total.toLocaleString()} ${noun}`);
  });
  const chosen = needs_you.filter(({ kind }) => kind === only);
  const listed = chosen.length ? chosen : needs_you;
  const all = listed.flatMap(({ cards }) => cards.map(needRow));
  const count = listed.reduce((sum, kind) => sum + kind.total, alerts.length);
  return [head("Needs you", total, ...chips), stopped, ...rows("needs", [...alerts.map(alertRow), ...all], count)];
}

/**
 * Says why a run left work, and how to go on.
 * @param {{message: string, hint: string}} stopped
 */
export function stoppedNote({ message, hint }) {
  return el("div", { class: "callout warning" }, el("p", {}, sentence(message), ". To go on:"), command(hint));
}

/** @param {Kanban["alerts"][number]} alert */
function alertRow({ kind, message, command: line }) {
  const stopped = kind === "target_broken";
  const text = el("div", {}, stopped && el("strong", {}, "Landing has stopped. "), sentence(message));
  return el("li", { class: "stop" }, text, stopped ? el("button", { class: "small", "data-key": "stop", click: openLandingLog }, "Read the log") : command(line));
}

/** @param {Card} card */
function needRow(card) {
  const need = /** @type {Trouble} */ (card.need);
  const why = el("p", { class: "why" }, troubleBadge(need), el("span", { class: "clip muted", dir: "auto", title: need.message }, troubleText(need)));
  return el("li", {}, el("div", {}, titleLink(card), why), needButton(card, need));
}

/**
 * @param {Card} card
 * @param {Trouble} need
 */
function needButton(card, { kind }) {
  /**
   * @param {string} text
   * @param {() => unknown} click
   */
  const opens = (text, click) => actButton(text, card, click);
  if (card.actions.includes("vouch")) return actButton("Vouch", card, vouch);
  if (card.actions.includes("answer")) return actButton(answerLabel(card), card, answer);
  if (card.actions.includes("land")) return opens("Review", () => openCard(card.path, "changes"));
  if (kind === "stale") return opens("See why", () => openCard(card.path));
  if (kind === "unreadable" || kind === "invalid") return opens("Correct", () => editCard(card));
  if (kind === "failed") return opens("Read the log", () => openCard(card.path, "log"));
  if (card.actions.includes("reoffer")) return actButton("Offer again", card, reoffer);
  return opens("Open", () => openCard(card.path));
}
