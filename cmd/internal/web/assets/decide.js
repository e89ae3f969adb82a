// What a person decides for the fleet: answers, plans and second tries.

import { get, post, Refusal } from "./api.js";
import { ask, fillIn, toast } from "./ask.js";
import { attempt, isNamed, warningsOf } from "./attempt.js";
import { el, fullSentence, withCode } from "./dom.js";
import { actor } from "./identity.js";
import { openCard, refresh } from "./store.js";

/**
 * An item whose agent was stopped waits as if for an answer, though nobody has asked anything.
 * @param {Card} card
 */
export const answerLabel = (card) => (card.question?.stopped ? "Go on" : "Answer");

/** @param {Card} card */
export async function answer(card) {
  let question = card.question;
  if (!question || !(await isNamed())) return;
  const words = question.stopped
    ? { title: "Go on with " + card.id, label: "What the next agent reads first", text: "Go on where the last agent stopped.", accept: "Go on", done: "" }
    : { title: "Answer " + card.id, label: "Your answer", text: "", accept: "Send the answer", done: "Answered. " };
  const text = el("textarea", { rows: "5", required: true, dir: "auto", autofocus: true }, words.text);
  text.select();
  /** @param {Question} asked */
  const wording = ({ asked_by, stopped, text }) => [
    el("p", { class: "muted" }, stopped ? `About “${card.title}”:` : `${asked_by} asks about “${card.title}”:`),
    el("p", { class: "said", dir: "auto" }, text),
  ];
  const shown = el("div", {}, ...wording(question));
  const content = [shown, el("label", {}, words.label, text)];
  const about = { key: "answer " + card.path, title: words.title, accept: words.accept, wide: true, words: { text, subject: question.tag } };
  await fillIn(about, content, async () => {
    await post("answer", { item: card.path, text: text.value, question_tag: question?.tag }, { actor: actor() }).catch(async (error) => {
      const next = error instanceof Refusal && error.status === 412 && (await get("card", { item: card.path })).card.question;
      if (!next) throw error;
      shown.replaceChildren(...wording((question = next)));
      throw new Refusal(412, { error: "not sent: the question has changed", hint: "the new one is shown above. Send again to answer that one" });
    });
    toast(`${words.done}The next agent continues ${card.id}`);
    void refresh();
  });
}

/** @param {Card} card */
export function replan(card) {
  return attempt(async () => {
    const answer = await post("replan", { items: [card.path] }, { actor: actor() });
    toast(`Planned ${card.id} against today's code`, warningsOf(answer));
  });
}

/** @param {Card} card */
export function reoffer(card) {
  return attempt(async () => {
    const answer = await post("reoffer", { item: card.path, lease_tag: card.lease_tag }, { actor: actor() });
    toast(`${card.id} is offered again`, warningsOf(answer));
  });
}

/**
 * Unfinished work gets to Done by way of an agent.
 * @param {Card} card
 * @param {Refusal} refusal
 */
export async function offerRescue(card, refusal) {
  const possible = card.actions.includes("reoffer");
  const advice = possible ? "Offered again, it is finished by the next agent on the same branch, and can then land." : fullSentence(refusal.hint);
  const notes = [el("p", {}, fullSentence(refusal.message)), el("p", { class: "muted" }, ...withCode(advice))];
  const choice = await ask(`${card.id} is not finished`, notes, possible ? "Offer again" : undefined, "Read the changes");
  if (choice === "yes") await reoffer(card);
  else if (choice) openCard(card.path, "changes");
}

/**
 * An item with an open question gets to Done by way of its answer.
 * @param {Card} card
 * @param {Refusal} refusal
 */
export async function offerAnswer(card, refusal) {
  const notes = [el("p", { dir: "auto" }, fullSentence(refusal.message)), el("p", { class: "muted" }, ...withCode(fullSentence(refusal.hint)))];
  if (await ask(`${card.id} waits for an answer`, notes, answerLabel(card) + "…")) await answer(card);
}
