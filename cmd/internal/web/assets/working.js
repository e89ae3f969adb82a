// The panel of who is at work, and of the runs that can be steered.

import { holder } from "./card.js";
import { countdown, elapsed } from "./clock.js";
import { el } from "./dom.js";
import { shortName } from "./identity.js";
import { head, rows, titleLink } from "./panel.js";
import { steer, stopFleet } from "./steer.js";

/**
 * @param {Cards} working
 * @param {Fleet | undefined} fleet
 * @param {number} first
 */
export function workingPanel({ cards, total }, fleet, first) {
  // A model that all of the fleet's agents have is named once, which leaves the rows to the titles.
  const models = new Set(cards.filter(isSteerable).map((card) => card.model));
  const [common] = models.size === 1 ? models : [];
  const top = [head("Working now", total, modelTag(common), fleet && stopButton(fleet)), fleet?.stopping && stoppingNote(fleet)];
  if (!total) return [...top, el("p", { class: "muted" }, fleet ? "Nobody holds an item, and a run is alive." : "Nobody holds an item.")];
  // By name, so that a renewal moves no row.
  const held = cards.flatMap((card) => (card.claim ? [{ card, claim: card.claim }] : []));
  held.sort((a, b) => a.claim.claimed_by.localeCompare(b.claim.claimed_by, undefined, { numeric: true }) || a.card.id.localeCompare(b.card.id));
  const all = held.map(({ card, claim }) => workRow(card, claim, common ? undefined : card.model));
  return [...top, ...rows("working", all, total, first)];
}

/** @param {Card} card */
const isSteerable = (card) => card.actions.includes("stop");

/** @param {string | undefined} model */
const modelTag = (model) => model && el("span", { class: "tag", title: "Model: " + model }, model);

/** @param {Fleet} fleet */
function stopButton(fleet) {
  const text = fleet.stopping ? "Stop now…" : "Stop the fleet…";
  return !fleet.now && el("button", { class: "small", "data-key": "stop-fleet", click: () => stopFleet(fleet) }, text);
}

/** @param {Fleet} fleet */
function stoppingNote({ now, by = "" }) {
  const when = now ? "now" : "after what it has begun";
  return el("p", { class: "activity stopping" }, el("span", {}, `Stopping ${when}, as ${shortName(by)} asked`));
}

/**
 * @param {Card} card
 * @param {Claim} claim
 * @param {string | undefined} model
 */
function workRow(card, claim, model) {
  // A fleet renews its leases, so how long an item has taken says more, until its lease is nearly out.
  const times = el("span", { class: "times" }, countdown(claim.expires_at), el("span", { title: "How long it has been held" }, "for ", elapsed(claim.claimed_at)));
  const attributes = { class: "link", "aria-label": "Steer " + card.id, "data-key": "steer" + card.path, click: () => steer(card) };
  const button = isSteerable(card) && el("button", attributes, "Steer");
  return el("li", { title: card.progress }, holder(card, claim), el("div", { class: "task" }, titleLink(card), modelTag(model)), el("span", { class: "tail" }, button, times));
}
