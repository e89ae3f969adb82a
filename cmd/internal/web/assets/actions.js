// Claiming and moving a card. The server decides whether it is allowed.

import { deleteClaim, post, Refusal } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, warningsOf } from "./attempt.js";
import { countdown, isLive } from "./clock.js";
import { offerAnswer, offerRescue } from "./decide.js";
import { el, fullSentence } from "./dom.js";
import { actor } from "./identity.js";
import { offerLanding } from "./landing.js";
import { store } from "./store.js";

/** @param {Card} card */
export const isMine = (card) => card.claim?.claimed_by === actor();

/**
 * @param {Card} card
 * @param {string} [lease] empty for the server's default, which for a renewal is the lease's own length
 */
export async function claim(card, lease = "") {
  if (card.caution && card.actions.includes("claim")) {
    const notes = [el("p", {}, fullSentence(card.caution)), el("p", { class: "muted" }, "A claim only keeps others away from it.")];
    if (!(await ask(`Claim ${card.id}?`, notes, "Claim anyway"))) return;
  }
  await attempt(async () => {
    const answer = await post("claim", { item: card.path, lease_duration: lease }, { actor: actor() });
    toast(`${answer.renewed ? "Renewed" : "Claimed"} ${card.id}`, warningsOf(answer));
  });
}

/** @param {Card} card */
export function release(card) {
  return attempt(async () => {
    await deleteClaim(actor(), card);
    toast(`Released ${card.id}`);
  });
}

/**
 * @param {Card} card as the person saw it, since its page and its lease guard the move
 * @param {Column} column
 */
export async function move(card, column) {
  if (column.id === "done" && card.actions.includes("land")) return offerLanding(card);
  const lease = card.claim;
  if (isLive(lease) && !isMine(card)) {
    const note = el("p", {}, `${lease.claimed_by} holds ${card.id}, with `, countdown(lease.expires_at), ". Moving it edits the page while they work on it.");
    if (!(await ask("Someone else holds this item", [note], "Move anyway"))) return;
  }
  if (card.reopens_in?.includes(column.id) && card.stuck) {
    const note = el("p", {}, `${card.id} was ${card.stuck.message}, and awaits its merge. Reopening it sets that work aside, and lets an agent start afresh.`);
    if (!(await ask("Reopen finished work?", [note], "Reopen"))) return;
  }
  await attempt(async () => {
    try {
      const moved = await post("move", { item: card.path, column: column.id, lease_tag: card.lease_tag }, { actor: actor(), ifMatch: card.etag ?? "" });
      const result = moved.column === column.id ? `Moved ${card.id} to ${column.title}` : `Set the status of ${card.id}`;
      toast(moved.changed ? result : `Nothing changed: ${card.id} already has that status`, warningsOf(moved));
    } catch (error) {
      if (error instanceof Refusal && error.reason === "left_work") return offerRescue(card, error);
      if (error instanceof Refusal && error.reason === "question") return offerAnswer(card, error);
      if (!(error instanceof Refusal) || error.status !== 412) throw error;
      const why = error.reason === "lease_changed" ? error.message : "the page changed meanwhile";
      toast("Not moved: " + why, ["The board now shows it as it is. Move it again if you still want to."], "error");
    }
  });
}

/** @param {Card} card */
export async function chooseColumn(card) {
  const columns = store.board?.columns.filter((column) => column.accepts && column.id !== card.column) ?? [];
  const choices = columns.map((column) => el("button", { value: column.id, "data-column": column.id }, el("span", { class: "dot" }), column.title));
  const id = await ask(`Move ${card.id} to`, [el("div", { class: "choices" }, ...choices)]);
  const column = columns.find((column) => column.id === id);
  if (column) await move(card, column);
}
