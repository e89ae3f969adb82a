// Landing finished work, and saying beforehand what that will do.

import { post, Refusal } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, warningsOf } from "./attempt.js";
import { counted, el, withCode } from "./dom.js";
import { findingsView } from "./findings.js";
import { actor } from "./identity.js";
import { bringsOthers, mustWait, stackView } from "./stack.js";
import { notify, openCard, store } from "./store.js";
import { fieldsOf, maySurprise, runsCommandOfRun, termsView } from "./terms.js";

const ITEMS_TOLD = 4;

/**
 * The button that lands a card, what it does, and whether it merges here.
 * @param {Card} [card]
 */
export function landingOf(card) {
  const { landing, target_ref } = store.board ?? {};
  if (card?.open_pull_request) {
    return { label: "Ask GitHub", merges: false, advice: "Review and merge it there. Ask GitHub then finishes the item, or sends it back with what was found." };
  }
  if (landing?.terms.style === "pr") {
    return { label: "Propose", merges: false, advice: `Propose pushes its branch, and opens a pull request against ${target_ref}.` };
  }
  const check = landing?.terms.check;
  const condition = check ? ` if \`${check}\` passes on the result.` : ". No check is set.";
  return { label: "Land", merges: true, advice: `Land merges it into ${target_ref}` + condition };
}

/**
 * Shows the person what will run and what else will land, unless that is just the config's check and
 * nothing, and gives the fields for the request's body. It gives undefined if they decline.
 * @param {string} verb the label of the button that was pressed: Land, Propose or Ask GitHub
 * @param {Card} [card]
 * @returns {Promise<AgreedTerms | undefined>}
 */
async function agreedTerms(verb, card) {
  // The board goes on loading behind a question, so these stay the terms that were shown.
  const terms = store.board?.landing.terms;
  if (!terms) return undefined;
  const merges = terms.style !== "pr" && verb !== "Ask GitHub";
  const fields = fieldsOf(terms, merges);
  const mustAsk = merges ? maySurprise(terms) : runsCommandOfRun(terms);
  if (!mustAsk && !bringsOthers(card?.stack)) return fields;
  const accept = fields.no_check ? verb + " untested" : verb;
  const title = mustAsk ? `${verb} ${manner(terms, fields)}?` : `${verb} ${card?.id} with other work?`;
  const agreed = await ask(title, [stackView(card?.stack), ...termsView(terms, true)], accept);
  return agreed ? fields : undefined;
}

/**
 * @param {Terms} terms
 * @param {AgreedTerms} fields
 */
function manner(terms, fields) {
  if (fields.no_check) return "without a check";
  return terms.from_run.length ? "as the last run did" : "without those flags";
}

/**
 * Takes work through the gate. It approves no finding.
 * @param {Card} [card] with none, all that is ready to land
 * @param {string} [commit] the last that the person has read, if they have
 */
export async function land(card, commit) {
  if (store.landing.has(card?.id ?? "")) return;
  // The board goes on loading behind a question, so this is taken before one is asked.
  const seen = card ? { ...asSeen(card, commit), keep_gate: true } : { queue_tag: store.board?.landing.tag };
  const agreed = await agreedTerms(landingOf(card).label, card);
  if (agreed) await send({ ...seen, ...agreed }, card);
}

/** Follows every open pull request. It is for when no work is ready, and the server refuses it if some has become so. */
export async function askAboutPulls() {
  if (store.landing.has("")) return;
  const seen = { queue_tag: store.board?.landing.tag };
  const agreed = await agreedTerms("Ask GitHub");
  if (agreed) await send({ ...seen, ...agreed });
}

/**
 * Lands held work in spite of what it is held for, once the person has seen that.
 * @param {Card} card
 * @param {Hold} hold
 * @param {string} [commit] the last that the person has read, if they have
 */
export async function approve(card, hold, commit) {
  const terms = store.board?.landing.terms;
  if (!terms || store.landing.has(card.id)) return;
  const { merges } = landingOf(card);
  const fields = fieldsOf(terms, merges);
  const reviewed = hold.review && !hold.review_outdated;
  const skipsReview = hold.unreviewed || (terms.reviewer && !reviewed);
  const unreviewed = hold.unreviewed && bringsOthers(card.stack) ? "It lands with no review, and so does the work that lands with it." : "It lands with no review.";
  const overridden = el("p", {}, !hold.unreviewed && "You override the gate, and that is recorded under your name. ", skipsReview && unreviewed);
  const content = [overridden, findingsView(hold), stackView(card.stack), ...termsView({ ...terms, reviewer: "" }, true)];
  const accept = merges ? "Approve and land" : "Approve and propose";
  const agreed = await ask(`Approve ${card.id}?`, content, fields.no_check ? accept + " untested" : accept);
  if (agreed) await send({ ...asSeen(card, commit), ...fields, hold_tag: hold.tag }, card);
}

/**
 * @param {Card} card
 * @param {string} [commit]
 */
const asSeen = (card, commit) => ({ items: [card.path], commit: commit || card.commit, lease_tag: card.lease_tag, stack_tag: card.stack?.tag });

/**
 * @param {Writes["land"]["body"]} body
 * @param {Card} [card]
 */
async function send(body, card) {
  const key = card?.id ?? "";
  store.landing.add(key);
  notify();
  await attempt(async () => {
    // A check takes as long as it takes.
    const call = { actor: actor(), signal: new AbortController().signal };
    const result = await post("land", body, call).catch(partialResult);
    tell(result, card !== undefined);
  });
  store.landing.delete(key);
  notify();
}

/**
 * A landing that fails may still have landed or returned some work. Any other failure is thrown again.
 * @param {unknown} error
 * @returns {Landed}
 */
function partialResult(error) {
  if (!(error instanceof Refusal)) throw error;
  const answer = /** @type {Partial<Landed>} */ (error.answer);
  const { items = [], warnings } = answer;
  if (items.every(({ outcome }) => outcome === "waiting")) throw error;
  const stop = error.reason === "returned" ? [] : [error.message, error.hint].filter(Boolean);
  return { items, warnings, stop };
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
  const stayed = result.items.filter(({ outcome }) => outcome !== "landed" && outcome !== "in_review");
  const rest = stayed.filter(({ outcome, reason }) => named || outcome !== "waiting" || reason === "findings");
  const details = rest.slice(0, ITEMS_TOLD).map(({ id, outcome, message }) => `${id} ${outcome === "waiting" ? "waits" : "went back to the agents"}: ${message}`);
  if (rest.length > ITEMS_TOLD) details.push(`${rest.length - ITEMS_TOLD} more did not land`);
  const open = result.items.filter(({ outcome }) => outcome === "in_review");
  const standing = named ? open.map(({ id, message }) => `${id}: ${message}`) : [];
  const headline = [landed && "Landed " + landed, proposed && "In review on GitHub: " + proposed].filter(Boolean).join(". ");
  toast(headline || "Nothing landed", [...standing, ...details, ...(result.stop ?? []), ...warningsOf(result)]);
}

/**
 * Finished work gets to Done by landing.
 * @param {Card} card
 */
export async function offerLanding(card) {
  if (mustWait(card.stack)) return void ask(`${card.id} cannot land yet`, [stackView(card.stack)]);
  const { label, advice } = landingOf(card);
  const note = `Its code is on \`${card.awaiting_merge?.branch}\`, and the item is done once that has landed. ${advice}`;
  const choice = await ask(`Land ${card.id}?`, [el("p", {}, ...withCode(note))], label, "Read the changes");
  if (choice === "yes") void land(card);
  else if (choice) openCard(card.path, "changes");
}
