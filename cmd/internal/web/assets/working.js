// The panel of who is at work.

import { holder } from "./card.js";
import { countdown, elapsed } from "./clock.js";
import { el } from "./dom.js";
import { head, rows, titleLink } from "./panel.js";

/**
 * @param {Cards} working
 * @param {number} first
 */
export function workingPanel({ cards, total }, first) {
  if (!total) return [head("Working now", 0), el("p", { class: "muted" }, "Nobody holds an item.")];
  // By name, so that a renewal moves no row.
  const held = cards.flatMap((card) => (card.claim ? [{ card, claim: card.claim }] : []));
  held.sort((a, b) => a.claim.claimed_by.localeCompare(b.claim.claimed_by, undefined, { numeric: true }) || a.card.id.localeCompare(b.card.id));
  // A fleet renews its leases, so how long an item has taken says more, until its lease is nearly out.
  const times = (/** @type {Claim} */ claim) => el("span", { class: "times" }, countdown(claim.expires_at), el("span", { title: "How long it has been held" }, "for ", elapsed(claim.claimed_at)));
  const all = held.map(({ card, claim }) => el("li", { title: card.progress }, holder(card, claim), titleLink(card), times(claim)));
  return [head("Working now", total), ...rows("working", all, total, first)];
}
