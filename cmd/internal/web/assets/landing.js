// Landing finished work, and saying beforehand what that will do.

import { post, Refusal } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, warningsOf } from "./attempt.js";
import { command, counted, el, withCode } from "./dom.js";
import { actor } from "./identity.js";
import { notify, openCard, store } from "./store.js";

const ITEMS_TOLD = 4;

/**
 * The button that lands a card, what it does, and whether it merges here.
 * @param {Card} [card]
 */
export function landingOf(card) {
  const { landing, target_ref } = store.board ?? {};
  if (card?.open_pull_request) return { label: "Ask GitHub", merges: false, advice: "Review and merge it there. Ask GitHub then finishes the item, or sends it back with what was found." };
  if (landing?.by_pull_request) return { label: "Propose", merges: false, advice: `Propose pushes its branch, and opens a pull request against ${target_ref}.` };
  return { label: "Land", merges: true, advice: `Land merges it into ${target_ref}` + (landing?.check ? ` if \`${landing.check}\` passes on the result.` : ". No check is set.") };
}

/**
 * A landing from here goes by the config alone, which may be less than a person expects.
 * @param {boolean} unchecked
 */
async function isWanted(unchecked) {
  const last = store.board?.landing.command;
  const before = last && el("div", {}, el("p", { class: "muted" }, "The last landing here was run as:"), command(last));
  if (unchecked) {
    const note = el("p", {}, ...withCode("No check is set, so nothing tests the merged result. To set one, add `check: COMMAND` to .kiwi/config.yaml."));
    return ask("Land without a check?", [note, before], "Land untested");
  }
  return !before || ask("Land without those flags?", [before, el("p", {}, "The board lands only as .kiwi/config.yaml says.")], "Land");
}

/**
 * @param {Card} [card] with none, all that is ready to land
 * @param {string} [commit] the last that the person has read, if they have
 */
export async function land(card, commit) {
  const key = card?.id ?? "";
  if (store.landing.has(key)) return;
  const { merges } = landingOf(card);
  // The board goes on loading behind a question, so this is taken before one is asked.
  const seen = card ? { items: [card.path], commit: commit || card.commit, lease_tag: card.lease_tag } : { queue_tag: store.board?.landing.tag };
  const unchecked = merges && !store.board?.landing.check;
  if (merges && !(await isWanted(unchecked))) return;
  store.landing.add(key);
  notify();
  await attempt(async () => {
    // A check takes as long as it takes.
    const call = { actor: actor(), signal: new AbortController().signal };
    const result = await post("land", { ...seen, no_check: unchecked }, call).catch((error) => {
      if (error instanceof Refusal && error.reason === "returned") return /** @type {Landed & Failure} */ (error.answer);
      throw error;
    });
    tell(result, card !== undefined);
  });
  store.landing.delete(key);
  notify();
}

/**
 * @param {Landed} result
 * @param {boolean} named whether the person asked for these very items
 */
function tell(result, named) {
  const names = (/** @type {string} */ wanted) => {
    const ids = result.items.filter(({ outcome }) => outcome === wanted).map(({ id }) => id);
    return ids.length > ITEMS_TOLD ? counted(ids.length, "item") : ids.join(", ");
  };
  const [landed, proposed] = [names("landed"), names("in_review")];
  const rest = result.items.filter(({ outcome }) => outcome !== "landed" && outcome !== "in_review" && (named || outcome !== "waiting"));
  const details = rest.slice(0, ITEMS_TOLD).map(({ id, outcome, message }) => `${id} ${outcome === "waiting" ? "waits" : "went back to the agents"}: ${message}`);
  if (rest.length > ITEMS_TOLD) details.push(`${rest.length - ITEMS_TOLD} more did not land`);
  const headline = [landed && "Landed " + landed, proposed && "In review on GitHub: " + proposed].filter(Boolean).join(". ");
  toast(headline || "Nothing landed", [...details, ...warningsOf(result)]);
}

/**
 * Finished work gets to Done by landing.
 * @param {Card} card
 */
export async function offerLanding(card) {
  const { label, advice } = landingOf(card);
  const note = `Its code is on \`${card.awaiting_merge?.branch}\`, and the item is done once that has landed. ${advice}`;
  const choice = await ask(`Land ${card.id}?`, [el("p", {}, ...withCode(note))], label, "Read the changes");
  if (choice === "yes") void land(card);
  else if (choice) openCard(card.path, "changes");
}
