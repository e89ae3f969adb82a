// Answering for a stranger's issue, whose text the board withholds until somebody does.

import { post, Refusal } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, warningsOf } from "./attempt.js";
import { el } from "./dom.js";
import { actor } from "./identity.js";

/** @param {Card} card as the person saw it, since its revision guards what they vouch for */
export async function vouch(card) {
  const link = el("a", { class: "out", href: card.url, target: "_blank", rel: "noopener noreferrer" }, card.url);
  const notes = [
    el("p", {}, "Somebody without write access wrote or changed it. Read it first: ", link),
    el("p", { class: "muted" }, "Vouching marks it ready in your name. Agents then act on its text, with your credentials."),
  ];
  if (!(await ask(`Vouch for ${card.id}?`, notes, "Vouch for it"))) return;
  await attempt(async () => {
    const ready = { item: card.path, fields: [{ key: "status", value: "todo" }] };
    const answer = await post("set", ready, { actor: actor(), ifMatch: card.etag ?? "" }).catch(changedMeanwhile);
    if (answer.why_not.includes("unvouched")) toast("Not vouched for: " + card.id, warningsOf(answer), "error");
    else toast("You vouch for " + card.id, warningsOf(answer));
  });
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function changedMeanwhile(error) {
  if (!(error instanceof Refusal) || error.status !== 412) throw error;
  throw new Refusal(412, { error: "not vouched for: the issue changed meanwhile", hint: "read it again first" });
}
