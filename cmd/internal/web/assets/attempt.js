// What every change to the board goes through: its turn, a name to act under, and the report of a failure.

import { Refusal } from "./api.js";
import { explain, toast } from "./ask.js";
import { actor, askActor } from "./identity.js";
import { refresh } from "./store.js";

/** @type {Promise<unknown>} */
let turn = Promise.resolve();

/**
 * Runs an action once those before it have ended and the board shows them.
 * @param {() => Promise<unknown>} action
 */
export const inTurn = (action) => (turn = turn.then(action, action));

/** @param {Warned} answer */
export const warningsOf = (answer) => answer.warnings?.map((warning) => warning.message) ?? [];

/** Reports whether the page has a name to act under, and asks for one if not. */
export async function isNamed() {
  if (!actor()) await askActor();
  return actor() !== "";
}

/**
 * Makes a change, says why if it fails, and ends once the board shows the result.
 * @param {() => Promise<void>} change
 */
export async function attempt(change) {
  if (!(await isNamed())) return;
  /** @type {unknown} */
  let failure;
  await change().catch((error) => (failure = error));
  const shown = refresh();
  if (failure) {
    const { message, hint } = explain(failure);
    toast(message, hint ? [hint] : [], failure instanceof Refusal ? "error" : "outage");
  }
  await shown;
}
