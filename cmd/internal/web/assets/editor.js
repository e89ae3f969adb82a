// The forms that add a task, and that edit one.

import { get, post, Refusal } from "./api.js";
import { fillIn, toast } from "./ask.js";
import { attempt, isNamed, warningsOf } from "./attempt.js";
import { el } from "./dom.js";
import { actor } from "./identity.js";
import { refresh, store } from "./store.js";

/** @type {Record<string, [label: string, example: string]>} */
const FIELDS = {
  priority: ["Priority", ""],
  blocked_by: ["Waits for", "an-id, another"],
  labels: ["Labels", "auth, api"],
  assignee: ["Assignee", ""],
  milestone: ["Milestone", ""],
  planning_scope_refs: ["Relies on", "src/auth/"],
};

/** @param {Record<string, string>} values by key, and the page's text as `text` if that can be changed */
function controls(values) {
  const priorities = ["1", "2", "3", "4", "5"].map((value) => el("option", { value, selected: value === values.priority }, "P" + value));
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>} */
  const inputs = { title: el("input", { value: values.title, required: true, dir: "auto" }) };
  const fields = Object.entries(FIELDS).map(([key, [label, placeholder]]) => {
    inputs[key] = key === "priority" ? el("select", {}, ...priorities) : el("input", { value: values[key], placeholder, autocapitalize: "none", spellcheck: "false" });
    return el("label", {}, label, inputs[key]);
  });
  if ("text" in values) inputs.text = el("textarea", { class: "page", rows: "12", dir: "auto", placeholder: "What to do, and how to tell that it is done. Markdown." }, values.text);
  return {
    inputs,
    content: [el("label", {}, "Title", inputs.title), inputs.text && el("label", {}, "Text", inputs.text), el("div", { class: "fields" }, ...fields)],
  };
}

export async function addTask() {
  if (!(await isNamed())) return;
  const { inputs, content } = controls({ priority: "3", text: "", labels: store.view.get("label") ?? "", milestone: store.view.get("milestone") ?? "" });
  const later = el("input", { type: "checkbox" });
  const backlog = store.board?.columns.some(({ id, accepts }) => id === "backlog" && accepts);
  if (backlog) content.push(el("label", { class: "choice" }, later, "Keep it in the backlog for now"));
  await fillIn({ key: "new", title: "New task", accept: "Add", wide: true }, content, async () => {
    const { title, text, priority, assignee, milestone, blocked_by, labels, planning_scope_refs } = inputs;
    const body = {
      title: title.value,
      text: text.value,
      status: later.checked ? "backlog" : "",
      priority: priority.value === "3" ? "" : priority.value,
      assignee: assignee.value,
      milestone: milestone.value,
      blocked_by: [blocked_by.value],
      labels: [labels.value],
      planning_scope_refs: [planning_scope_refs.value],
    };
    const added = await post("new", body, { actor: actor() });
    toast("Added " + added.id, warningsOf(added));
    void refresh();
  });
}

/**
 * @param {Form} form
 * @returns {Record<string, string>}
 */
const valuesOf = ({ fields, text }) => Object.fromEntries([...fields.map(({ key, value }) => [key, value]), ...(text === null ? [] : [["text", text]])]);

/** @param {Card} card */
export function editCard(card) {
  return attempt(async () => {
    const { form } = await get("card", { item: card.path });
    await (form ? editFields(card, form) : editFile(card));
  });
}

/**
 * Sends only what the person changed, so that the rest of the page stays as it is written.
 * @param {Card} card
 * @param {Form} form
 */
function editFields(card, form) {
  const { inputs, content } = controls(valuesOf(form));
  const shown = Object.fromEntries(Object.entries(inputs).map(([key, input]) => [key, input.value]));
  const theirs = el("div");
  return fillIn({ key: "edit " + card.path, title: "Edit " + card.id, accept: "Save", wide: true }, [...content, theirs], async () => {
    const changed = Object.keys(inputs).filter((key) => inputs[key].value !== shown[key]);
    if (!changed.length) return toast("Nothing changed");
    const fields = changed.filter((key) => key !== "text").map((key) => ({ key, value: inputs[key].value }));
    const save = () => post("edit", { item: card.path, fields, text: changed.includes("text") ? inputs.text.value : undefined }, { actor: actor(), ifMatch: form.etag });
    const saved = await save().catch(async (error) => {
      const now = error instanceof Refusal && error.status === 412 && (await get("card", { item: card.path })).form;
      if (!now) throw error;
      const [before, after] = [valuesOf(form), valuesOf(now)];
      const clashes = changed.filter((key) => before[key] !== after[key]);
      form = now;
      if (!clashes.length) return save();
      theirs.replaceChildren(...clashes.map((key) => newer(FIELDS[key]?.[0] ?? key, after[key])));
      throw changedMeanwhile();
    });
    toast("Saved " + card.id, warningsOf(saved));
  });
}

/**
 * A page that cannot be read has no fields, so it is edited whole.
 * @param {Card} card
 */
async function editFile(card) {
  const read = () => get("source", { path: card.path });
  let file = await read();
  const text = el("textarea", { class: "page", rows: "18", spellcheck: "false" }, file.text);
  const theirs = el("div");
  const content = [card.stuck && el("p", {}, card.stuck.message), el("label", {}, card.path, text), theirs];
  await fillIn({ key: "file " + card.path, title: "Correct " + card.id, accept: "Save", wide: true }, content, async () => {
    const saved = await post("correct", { path: card.path, text: text.value }, { actor: actor(), ifMatch: file.etag }).catch(async (error) => {
      if (!(error instanceof Refusal) || error.status !== 412) throw error;
      file = await read();
      theirs.replaceChildren(newer("page", file.text));
      throw changedMeanwhile();
    });
    toast("Saved " + card.id, warningsOf(saved));
  });
}

/**
 * @param {string} name
 * @param {string} value
 */
const newer = (name, value) => el("div", {}, el("p", { class: "muted" }, `Their ${name.toLowerCase()}`), el("p", { class: "said" }, value || "(empty)"));

const changedMeanwhile = () => new Refusal(412, { error: "somebody else changed this meanwhile", hint: "theirs is shown above. Save again to replace it with yours" });
