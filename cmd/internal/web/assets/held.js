// Finished work that waits for a person's decision, as the night shows it.

import { get } from "./api.js";
import { attempt } from "./attempt.js";
import { changesView } from "./changes.js";
import { el, sentence, unfolding, withCode } from "./dom.js";
import { reject } from "./feedback.js";
import { findingsView } from "./findings.js";
import { itemLink } from "./itemlink.js";
import { approve, land } from "./landing.js";
import { mustWait, stackView } from "./stack.js";

/** @param {HeldItem} item */
export function heldCard(item) {
  const { id, path, title, message, hold, commit, lease_tag, stack } = item;
  /**
   * A decision is about the work that is shown here, whatever the card has come to since.
   * @param {string} text
   * @param {(card: Card) => Promise<unknown>} decide
   */
  const button = (text, decide) => {
    const click = () => attempt(async () => void decide({ ...(await get("card", { item: path })).card, commit, lease_tag, stack }));
    return el("button", { class: "small", "aria-label": `${text} ${id}`, "data-key": text + id, click }, text + "…");
  };
  const mayLand = !mustWait(stack);
  const buttons = el(
    "div",
    { class: "buttons" },
    mayLand && hold?.unreviewed && button("Review again", (card) => land(card)),
    mayLand && button("Approve", (card) => (hold ? approve(card, hold) : land(card))),
    button("Reject", reject),
  );
  const why = !hold?.findings.length || hold.unreviewed ? sentence(hold?.message ?? message) : "";
  const heading = el("div", {}, el("h3", {}, itemLink(path, { dir: "auto", "data-key": "held " + id }, title || id)), el("p", { class: "muted" }, ...withCode(why)));
  const diff = () => {
    const view = changesView({ item: path }, path);
    void view.update();
    return [view.element];
  };
  const read = unfolding(el("summary", { class: "link", "data-key": "read " + id }, "Read the changes"), diff);
  return el("article", { class: "case", "aria-label": id }, el("header", {}, heading, buttons), hold && findingsView(hold), stackView(stack), read);
}
