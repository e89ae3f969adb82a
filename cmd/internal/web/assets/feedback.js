// The form that sends feedback to an agent at work, or rejects finished work with it. An item has one draft for both.

import { get, post, Refusal } from "./api.js";
import { fillIn, toast } from "./ask.js";
import { isNamed, warningsOf } from "./attempt.js";
import { el } from "./dom.js";
import { actor } from "./identity.js";
import { refresh, store } from "./store.js";

/** A run that is stopping starts no agent again, and any other may lack a job or the budget. */
export const whenRestarted = () => (store.board?.fleet?.stopping ? "in the next run" : "when the run has room for it");

/** @param {Card} card */
export function whoWorks({ claim, model, title }) {
  const agent = model ? `${claim?.claimed_by} (${model})` : claim?.claimed_by;
  return el("p", { dir: "auto" }, `${agent} is working on “${title}”.`);
}

/** @param {string} text */
const muted = (text) => el("p", { class: "muted", dir: "auto" }, text);

/**
 * What the form says of the item as it stands, and what sending does once the person has seen that.
 * @param {Card} card
 */
function standing(card) {
  if (card.actions.includes("redirect")) {
    const effect = muted(`It is stopped, and starts again with what you write here ${whenRestarted()}. Its work is kept.`);
    return { notes: [whoWorks(card), effect], again: "another agent has it now. Send again to give your feedback to that one" };
  }
  if (card.actions.includes("reject")) {
    const effect = muted("The work stays on its branch, and the next agent starts from what you write here.");
    return { notes: [effect], again: "no agent is at work on it. Send again to reject the work that is on its branch now" };
  }
  if (card.claim) {
    const holder = el("p", { dir: "auto" }, `${card.claim.claimed_by} holds “${card.title}”.`);
    return { notes: [holder], again: "your words are kept. Send again to give them to that holder, if a run of this clone has started it" };
  }
  const nobody = el("p", { dir: "auto" }, `Nobody is at work on “${card.title}”.`);
  return { notes: [nobody], again: "your words are kept. Send again to look for a new agent, which is shown here before it gets them" };
}

/** @param {Card} card */
export const redirect = (card) => sendFeedback(card, "Feedback on " + card.id, "Send it");

/** @param {Card} card */
export const reject = (card) => sendFeedback(card, "Reject " + card.id, "Reject");

/**
 * @param {Card} card
 * @param {string} title
 * @param {string} accept
 */
async function sendFeedback(card, title, accept) {
  if (!(await isNamed())) return;
  let seen = card;
  const text = el("textarea", { rows: "6", required: true, dir: "auto" });
  const words = { text, subject: `${title} ${card.lease_tag}` };
  const shown = el("div", {}, ...standing(card).notes);

  /**
   * Shows how the item stands now, so that the words need not be typed again.
   * @param {unknown} error
   */
  const changedHands = async (error) => {
    if (!(error instanceof Refusal) || error.status !== 412) throw error;
    seen = (await get("card", { item: card.path })).card;
    const { notes, again } = standing(seen);
    shown.replaceChildren(...notes);
    throw new Refusal(412, { error: `not sent: ${card.id} has changed hands meanwhile`, hint: again });
  };

  await fillIn({ key: "feedback " + card.path, title, accept, wide: true, words }, [shown, el("label", {}, "Feedback", text)], async () => {
    const body = { item: card.path, feedback: text.value, lease_tag: seen.lease_tag };
    const answer = await post("reject", body, { actor: actor() }).catch(changedHands);
    toast(answer.interrupted ? `${card.id} starts again with your feedback ${whenRestarted()}` : `Rejected ${card.id}`, warningsOf(answer));
    void refresh();
  });
}
