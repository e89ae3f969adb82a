// The forms that add a task, and that edit one.

import { isMine } from "./actions.js";
import { get, post, Refusal } from "./api.js";
import { ask, fillIn, hasDraft, toast } from "./ask.js";
import { attempt, isNamed, warningsOf } from "./attempt.js";
import { changedMeanwhile, Clashes } from "./clashes.js";
import { countdown, isLive } from "./clock.js";
import { controls, theirLines } from "./controls.js";
import { el } from "./dom.js";
import { Draft } from "./draft.js";
import { actor } from "./identity.js";
import { refresh, store } from "./store.js";

/** The priority of an item that states none. */
const USUAL_PRIORITY = "3";

/** Only a secure origin has crypto.randomUUID. */
const newRequestID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function addTask() {
  if (!(await isNamed())) return;
  const start = { priority: USUAL_PRIORITY, text: "", labels: store.view.get("label") ?? "", milestone: store.view.get("milestone") ?? "" };
  const { inputs, content } = controls(start, store.board?.priorities ?? []);
  const later = el("input", { type: "checkbox" });
  const backlog = store.board?.columns.some(({ id, accepts }) => id === "backlog" && accepts);
  if (backlog) content.push(el("label", { class: "choice" }, later, "Keep it in the backlog for now"));
  let requestID = newRequestID();
  await fillIn({ key: "new", title: "New task", accept: "Add", wide: true }, content, async () => {
    const { title, text, priority, assignee, milestone, blocked_by, labels, planning_scope_refs } = inputs;
    const body = {
      request_id: requestID,
      title: title.value,
      text: text.value,
      status: later.checked ? "backlog" : "",
      priority: priority.value === USUAL_PRIORITY ? "" : priority.value,
      assignee: assignee.value,
      milestone: milestone.value,
      blocked_by: [blocked_by.value],
      labels: [labels.value],
      planning_scope_refs: [planning_scope_refs.value],
    };
    const added = await post("new", body, { actor: actor() }).catch((error) => {
      if (!(error instanceof Refusal) || error.reason !== "already_exists") throw error;
      requestID = newRequestID();
      throw new Refusal(error.status, { error: error.message, hint: "copy your changes into that task, or press Add to make this a second one" });
    });
    toast("Added " + added.id, warningsOf(added));
    void refresh();
  });
}

/** @param {Card} card */
export async function editCard(card) {
  if (!(await mayEdit(card))) return;
  await attempt(async () => {
    const form = hasDraft(correctionOf(card)) ? undefined : await readForm(card);
    await (form ? editFields(card, form) : editFile(card));
  });
}

/**
 * Asks first if another actor holds the item.
 * @param {Card} card
 */
async function mayEdit(card) {
  const lease = card.claim;
  if (!isLive(lease) || isMine(card)) return true;
  const notes = [
    el("p", {}, `${lease.claimed_by} holds ${card.id}, with `, countdown(lease.expires_at), "."),
    el("p", { class: "muted" }, "They have read it already, and will not be told of your change."),
  ];
  return (await ask("Someone else holds this item", notes, "Edit anyway")) !== "";
}

/**
 * @param {Card} card
 * @returns {Promise<Form | undefined>} nothing for a page that cannot be read
 */
async function readForm(card) {
  try {
    return await get("form", { item: card.path });
  } catch (error) {
    if (error instanceof Refusal && error.reason === "page_unreadable") return undefined;
    throw error;
  }
}

/**
 * @param {Card} card
 * @param {Form} form
 */
function editFields(card, form) {
  const draft = new Draft(card, form);
  const about = { key: "edit " + card.id, title: "Edit " + card.id, accept: "Save", wide: true, resume: () => draft.catchUp() };
  return fillIn(about, draft.content, async () => {
    if (!draft.hasChanges()) return toast("Nothing changed");
    const saved = await draft.save();
    await tellSaved(card, saved);
  });
}

/**
 * The board is loaded first, or the person's next move would be refused for their own edit.
 * @param {Card} card
 * @param {Warned} saved
 */
async function tellSaved(card, saved) {
  await refresh();
  toast("Saved " + card.id, warningsOf(saved));
}

/** @param {Card} card */
const correctionOf = (card) => "file " + card.path;

/**
 * A page that cannot be read has no fields, so it is edited whole.
 * @param {Card} card
 */
async function editFile(card) {
  const read = () => get("source", { path: card.path });
  let file = await read();
  const text = el("textarea", { class: "page", rows: "18", spellcheck: "false" }, file.text);
  const theirs = new Clashes();
  let clashed = false;
  const content = [card.stuck && el("p", {}, card.stuck.message), el("label", {}, card.path, text), theirs.element];
  const catchUp = async () => {
    const before = file;
    file = await read();
    if (file.text === before.text || file.text === text.value) return;
    const mine = new Set(text.value.split("\n"));
    theirs.show([theirLines(file.text.split(/\r?\n/).filter((line) => !mine.has(line)))]);
    clashed = true;
    throw changedMeanwhile();
  };
  const save = () => post("correct", { path: card.path, text: text.value }, { actor: actor(), ifMatch: file.etag });
  await fillIn({ key: correctionOf(card), title: "Correct " + card.id, accept: "Save", wide: true, resume: catchUp }, content, async () => {
    if (clashed) theirs.requireConsent();
    const saved = await save().catch(async (error) => {
      if (!(error instanceof Refusal) || error.status !== 412) throw error;
      await catchUp();
      return save();
    });
    await tellSaved(card, saved);
  });
}
