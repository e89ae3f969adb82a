// Orders for the runs of this clone. Each names the lease or the runs that the person saw.

import { get, post, Refusal } from "./api.js";
import { ask, fillIn, toast } from "./ask.js";
import { attempt, isNamed, warningsOf } from "./attempt.js";
import { counted, el } from "./dom.js";
import { actor } from "./identity.js";
import { refresh, store } from "./store.js";

const STOPPED_AGENT = "If you stop it, its work stays in its worktree, and the item waits until you have it go on.";
const STOPPED_NOW = "Stop now ends agents, checks and reviews at once. Their work is kept for the next run.";

/** A run that is stopping starts no agent again. */
const restart = () => (store.board?.fleet?.stopping ? "starts again in the next run" : "starts again");

/** @param {Card} card */
function whoWorks({ claim, model, title }) {
  const agent = model ? `${claim?.claimed_by} (${model})` : claim?.claimed_by;
  return el("p", { dir: "auto" }, `${agent} is working on “${title}”.`);
}

/**
 * Offers both orders for an agent.
 * @param {Card} card
 */
export async function steer(card) {
  const notes = [whoWorks(card), el("p", { class: "muted" }, `With feedback it ${restart()}, in the same worktree. ${STOPPED_AGENT}`)];
  const choice = await ask("Steer " + card.id, notes, "Send feedback…", "Stop the agent");
  if (choice === "yes") await redirect(card);
  else if (choice) await halt(card);
}

/** @param {Card} card */
export async function stopAgent(card) {
  const notes = [whoWorks(card), el("p", { class: "muted" }, STOPPED_AGENT)];
  if (await ask(`Stop ${card.id}?`, notes, "Stop the agent")) await halt(card);
}

/** @param {Card} card */
function halt(card) {
  return attempt(async () => {
    const answer = await post("stop", { item: card.path, lease_tag: card.lease_tag }, { actor: actor() });
    const warnings = warningsOf(answer);
    toast(warnings.length ? `Told the agent on ${card.id} to stop` : `Stopped the agent on ${card.id}`, warnings);
  });
}

/** @param {Card} card */
export async function redirect(card) {
  if (!(await isNamed())) return;
  let seen = card;
  const text = el("textarea", { rows: "6", required: true, dir: "auto" });
  const shown = el("div", {}, whoWorks(seen));
  const content = [shown, el("p", { class: "muted" }, `It is stopped, and ${restart()} with what you write here. Its work is kept.`), el("label", {}, "Feedback", text)];

  /**
   * Shows who has the item now, so that the words need not be typed again.
   * @param {unknown} error
   */
  const changedHands = async (error) => {
    if (!(error instanceof Refusal) || error.status !== 412) throw error;
    const { card: now } = await get("card", { item: card.path });
    const running = now.actions.includes("redirect");
    if (!running && !now.actions.includes("reject")) throw error;
    seen = now;
    shown.replaceChildren(running ? whoWorks(now) : el("p", {}, `The work on “${now.title}” is finished, and has not landed.`));
    const hint = running ? "another has the item now. Send again to give it to that one" : "send again to return the finished work with it";
    throw new Refusal(412, { error: "not sent: that agent has ended", hint });
  };

  await fillIn({ key: `redirect ${card.path} ${card.lease_tag}`, title: "Feedback on " + card.id, accept: "Send it", wide: true }, content, async () => {
    const answer = await post("reject", { item: card.path, feedback: text.value, lease_tag: seen.lease_tag }, { actor: actor() }).catch(changedHands);
    toast(answer.interrupted ? `${card.id} ${restart()} with your feedback` : `Rejected ${card.id}`, warningsOf(answer));
    void refresh();
  });
}

/** @param {Fleet} fleet */
export async function stopFleet(fleet) {
  const now = await askHowSoon(fleet);
  if (now === undefined) return;
  await attempt(async () => {
    const answer = await post("stop", { now, fleet_tag: fleet.tag }, { actor: actor() });
    toast(now ? "The fleet stops now" : "The fleet takes nothing new", warningsOf(answer));
  });
}

/**
 * @param {Fleet} fleet
 * @returns {Promise<boolean | undefined>} whether to stop at once, or nothing if not at all
 */
async function askHowSoon({ runs, stopping }) {
  if (stopping) {
    const agreed = await ask("Stop the fleet now?", [el("p", {}, STOPPED_NOW)], "Stop now");
    return agreed ? true : undefined;
  }
  const gentle = `This clone has ${counted(runs, "run")}. Once stopped, the fleet takes nothing new, and ends when it has finished what it has begun.`;
  const choice = await ask("Stop the fleet?", [el("p", {}, gentle), el("p", { class: "muted" }, STOPPED_NOW)], "Finish, then stop", "Stop now");
  return choice ? choice === "other" : undefined;
}
