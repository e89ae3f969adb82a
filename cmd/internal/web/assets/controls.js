// The controls in which an item's fields and text are typed.

import { el } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @type {Record<string, [label: string, example: string]>} */
const FIELDS = {
  priority: ["Priority", ""],
  blocked_by: ["Waits for", "an-id, another"],
  labels: ["Labels", "auth, api"],
  assignee: ["Assignee", ""],
  milestone: ["Milestone", ""],
  planning_scope_refs: ["Relies on", "src/auth/"],
};

/** @param {string} key */
export const nameOf = (key) => FIELDS[key]?.[0].toLowerCase() ?? key;

/**
 * @param {Record<string, string>} values by key, and the page's text as `text` if that can be changed
 * @param {number[]} priorities
 */
export function controls(values, priorities) {
  /** @type {Record<string, Control>} */
  const inputs = { title: el("input", { required: true, dir: "auto" }) };
  const fields = Object.entries(FIELDS).map(([key, [label, placeholder]]) => {
    inputs[key] = key === "priority" ? el("select") : el("input", { placeholder, autocapitalize: "none", spellcheck: "false" });
    return el("label", {}, label, inputs[key]);
  });
  if ("text" in values) {
    inputs.text = el("textarea", { class: "page", rows: "12", dir: "auto", placeholder: "What to do, and how to tell that it is done. Markdown." });
  }
  inputs.priority.append(...priorities.map((priority) => priorityOption(String(priority))));
  for (const [key, input] of Object.entries(inputs)) fill(input, values[key] ?? "");
  const content = [el("label", {}, "Title", inputs.title), inputs.text && el("label", {}, "Text", inputs.text), el("div", { class: "fields" }, ...fields)];
  return { inputs, content };
}

/** @param {string} value */
const priorityOption = (value) => el("option", { value }, "P" + value);

/**
 * Gives a control a value, which a choice that lacks it then offers too.
 * @param {Control} input
 * @param {string} value
 */
export function fill(input, value) {
  const lacksIt = input instanceof HTMLSelectElement && ![...input.options].some((option) => option.value === value);
  if (lacksIt) input.append(priorityOption(value));
  if (input.value === value) return;
  input.value = value;
  if (input instanceof HTMLTextAreaElement) input.setSelectionRange(0, 0);
}

/**
 * Shows a value that a save would replace.
 * @param {string} name
 * @param {string} theirs
 */
export function theirVersion(name, theirs) {
  const value = el("p", { class: "said", dir: "auto", tabindex: "0" }, theirs.trim() ? el("mark", {}, theirs) : "(empty)");
  return el("div", { class: "theirs" }, el("p", { class: "muted" }, `Their ${name}`), value);
}

/** @param {string[]} lines those that a save would replace. There are none if they only took lines out */
export function theirLines(lines) {
  if (!lines.some((line) => line.trim())) return el("p", { class: "muted" }, "They took out lines that you have changed or kept.");
  return theirVersion("lines that yours would replace", lines.join("\n") + "\n");
}
