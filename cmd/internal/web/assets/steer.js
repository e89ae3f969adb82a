// Orders for the runs of this clone. Each names the lease or the runs that the person saw.

import { post } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, warningsOf } from "./attempt.js";
import { counted, el } from "./dom.js";
import { redirect, whenRestarted, whoWorks } from "./feedback.js";
import { actor } from "./identity.js";

const STOPPED_AGENT = "If you stop it, its work stays in its worktree, and the item waits until you have it go on.";
const STOPPED_NOW = "Stop now ends agents, checks and reviews at once. Their work is kept for the next run.";

/**
 * Offers both orders for an agent.
 * @param {Card} card
 */
export async function steer(card) {
  const notes = [whoWorks(card), el("p", { class: "muted" }, `With feedback it starts again in the same worktree, ${whenRestarted()}. ${STOPPED_AGENT}`)];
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
