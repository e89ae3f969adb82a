// One card, and the parts of it that the summary and the open card share.

import { isMine } from "./actions.js";
import { countdown, isLive } from "./clock.js";
import { el, sentence } from "./dom.js";
import { shortName } from "./identity.js";
import { itemLink } from "./itemlink.js";

const LABELS_SHOWN = 3;
const NAME_END = 7;

/**
 * @param {Card} card
 * @param {Claim} claim
 */
export function holder(card, claim) {
  const name = claim.claimed_by;
  const kind = name.startsWith("human:") ? "person" : "agent";
  // The names of a fleet differ at the end, so a long one loses its middle.
  const letters = [...(isMine(card) ? "You" : shortName(name))];
  const parts = [letters.slice(0, -NAME_END), letters.slice(-NAME_END)];
  return el("span", { class: "holder " + kind, title: name }, ...parts.map((part) => el("span", {}, part.join(""))));
}

/** @param {Card} card */
export function priority(card) {
  return el("span", { class: "priority p" + card.priority, title: "Priority " + card.priority }, "P" + card.priority);
}

/**
 * A failure opens with a program's name, and a question is somebody's own words. A stop opens with a name.
 * @param {Trouble} trouble
 */
export const troubleText = ({ kind, message }) => (["failed", "question", "stopped"].includes(kind) ? message : sentence(message));

/** @param {Trouble} trouble */
export function troubleBadge(trouble) {
  return el("span", { class: "badge " + trouble.kind }, trouble.label);
}

/** @param {{reason: string, redirected?: boolean}} returned */
export function returnedBadge({ reason, redirected }) {
  const label = redirected ? "has feedback" : RETURNED[reason];
  return el("span", { class: "badge returned" }, label ?? "returned");
}

/** @type {Record<string, string>} */
const RETURNED = { conflict: "had a conflict", check_failed: "failed the check", uncommitted: "unfinished", refused: "has findings", rejected: "rejected", answered: "answered" };

/**
 * @param {Card} card
 * @param {boolean} next whether it is what selection would offer
 * @param {boolean} checking whether a landing is checking it
 */
export function cardElement(card, next, checking) {
  const labels = card.labels ?? [];
  const held = isLive(card.claim);
  const trouble = card.need ?? card.stuck;
  const note = trouble ? troubleText(trouble) : held ? card.progress : sentence((card.column === "blocked" || next ? card.why : "") ?? "");
  const badges = [
    checking ? el("span", { class: "badge checking" }, "landing") : trouble && troubleBadge(trouble),
    card.returned && !trouble && returnedBadge(card.returned),
    card.uncommitted && el("span", { class: "badge uncommitted", title: "Agents in other worktrees do not see this change yet" }, "uncommitted"),
  ];
  const tags = [
    ...(card.assignees ?? []).slice(0, 1).map((name) => "@" + shortName(name).replace(/^@/, "")),
    ...labels.slice(0, LABELS_SHOWN),
    ...(labels.length > LABELS_SHOWN ? [`+${labels.length - LABELS_SHOWN}`] : []),
  ];
  return el(
    "li",
    { class: "card" + (next ? " next" : ""), draggable: "true", "data-path": card.path },
    el(
      "div",
      { class: "card-head" },
      priority(card),
      el("span", { class: "id" }, card.id),
      next && el("span", { class: "badge next" }, "next"),
      card.status === "cancelled" && el("span", { class: "badge" }, "cancelled"),
    ),
    itemLink(card.path, { class: "title", dir: "auto", draggable: "false", tabindex: "-1", "data-key": card.path, "aria-describedby": "card-keys" }, card.title),
    badges.some(Boolean) && el("div", { class: "tags" }, ...badges),
    note && el("p", { class: "note", dir: "auto", title: note }, note),
    held && card.caution && el("p", { class: "note caution" }, sentence(card.caution)),
    card.column !== "done" && tags.length && el("div", { class: "tags" }, ...tags.map((tag) => el("span", { class: "tag" }, tag))),
    isLive(card.claim) && el("div", { class: "lease" }, holder(card, card.claim), countdown(card.claim.expires_at)),
  );
}
