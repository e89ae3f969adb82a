// Questions, forms and notices.

import { Refusal } from "./api.js";
import { byID, el, sentence, withCode } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

// A question is about the view that it was asked in.
addEventListener("popstate", () => {
  for (const dialog of document.querySelectorAll("dialog.ask")) /** @type {HTMLDialogElement} */ (dialog).close();
});

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {Child[]} buttons
 */
function modal(title, content, buttons) {
  const cancel = el("button", { type: "button", click: () => dialog.close(CANCELLED) }, buttons.some(Boolean) ? "Cancel" : "Close");
  const form = el("form", { method: "dialog" }, el("h2", {}, title), ...content, el("div", { class: "buttons" }, cancel, ...buttons));
  const dialog = el("dialog", { class: "ask", "aria-label": title }, form);
  return dialog;
}

const CANCELLED = "cancelled";

/**
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>} the value that it was closed with
 */
function untilClosed(dialog) {
  dialog.returnValue = "";
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}

/**
 * Shows a modal question.
 * @param {string} title
 * @param {Child[]} content
 * @param {string} [accept] the label of the button that answers "yes"
 * @param {string} [other] the label of one that answers "other"
 * @returns {Promise<string>} the value of the button pressed, or "" if none was
 */
export async function ask(title, content, accept, other) {
  const buttons = [other && el("button", { value: "other" }, other), accept && el("button", { class: "primary", value: "yes" }, accept)];
  const answer = await untilClosed(modal(title, content, buttons));
  return answer === CANCELLED ? "" : answer;
}

/**
 * @typedef {object} About
 * @property {string} key a form with the same key continues its draft
 * @property {string} title
 * @property {string} accept
 * @property {boolean} [wide]
 * @property {() => Promise<void>} [resume] brings the draft up to date when it is continued. What it throws is shown
 * @property {Words} [words] for a form whose subject can be replaced while its draft waits
 */

/**
 * A draft about another subject gives only its text to the form, which shows and acts on the present one.
 * @typedef {object} Words
 * @property {HTMLTextAreaElement} text
 * @property {string} subject tells the agent, work or question that the form shows from the item's others
 */

/** @typedef {{dialog: HTMLDialogElement, words?: Words, isWaiting(): boolean, resume(): Promise<void>}} OpenForm */

/** @type {Map<string, OpenForm>} forms that were typed in, and neither sent nor cancelled. Esc and Back keep them */
const drafts = new Map();

/** @param {string} key */
export const hasDraft = (key) => drafts.has(key);

// A draft lives in this page alone.
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

/**
 * Shows a form until submit succeeds, so that a refusal loses nothing that was typed.
 * @param {About} about
 * @param {Child[]} content
 * @param {() => Promise<void>} submit
 */
export async function fillIn(about, content, submit) {
  moveDraft(about, content, submit);
  const draft = drafts.get(about.key);
  const { dialog } = draft ?? newForm(about, content, submit);
  const closed = untilClosed(dialog);
  void draft?.resume();
  if ((await closed) === CANCELLED) drafts.delete(about.key);
}

/**
 * Moves a draft's text to a new form if its subject has been replaced. One that is being sent stays, to show how that ends.
 * @param {About} about
 * @param {Child[]} content
 * @param {() => Promise<void>} submit
 */
function moveDraft(about, content, submit) {
  const draft = drafts.get(about.key);
  if (!draft?.words || !about.words) return;
  if (draft.words.subject === about.words.subject || draft.isWaiting()) return;
  about.words.text.value = draft.words.text.value;
  drafts.set(about.key, newForm(about, content, submit));
}

/**
 * @param {About} about
 * @param {Child[]} content
 * @param {() => Promise<void>} submit
 * @returns {OpenForm}
 */
function newForm({ key, title, accept, wide, resume, words }, content, submit) {
  const problem = el("div", { class: "problem", role: "alert" });
  const button = el("button", { class: "primary" }, accept);
  const dialog = modal(title, [...content, problem], [button]);
  dialog.classList.toggle("wide", wide === true);

  /**
   * Has the form wait for a step. The step's failure stays in the form until the next is sent.
   * @param {() => Promise<void>} step
   */
  async function waitFor(step) {
    if (button.disabled) return;
    const focused = document.activeElement;
    button.disabled = true;
    try {
      await step();
    } catch (error) {
      const unanswered = { message: "the server did not answer", hint: `what you typed is kept here. Press ${accept} to try again` };
      const { message, hint } = error instanceof Refusal ? error : unanswered;
      problem.replaceChildren(el("strong", {}, sentence(message)), el("p", {}, ...withCode(sentence(hint))));
      problem.scrollIntoView({ block: "nearest" });
      if (!dialog.open && hasDraft(key)) toast(`${title}: ${message}`, ["Open the form again to continue what you typed."], "error");
    }
    button.disabled = false;
    if (focused === button) button.focus();
  }

  async function send() {
    problem.replaceChildren();
    await submit();
    if (drafts.get(key) === form) drafts.delete(key);
    dialog.close();
  }

  const form = { dialog, words, isWaiting: () => button.disabled, resume: async () => resume && waitFor(resume) };
  dialog.addEventListener("input", () => drafts.set(key, form));
  // What is typed while the form waits would be neither sent nor kept.
  dialog.addEventListener("beforeinput", (event) => button.disabled && event.preventDefault());
  // A key that is held down would confirm a warning that nobody has read.
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const withModifier = event.ctrlKey || event.metaKey;
    const sends = withModifier || !(event.target instanceof HTMLTextAreaElement);
    if (event.repeat && sends) event.preventDefault();
    else if (withModifier) button.click();
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    void waitFor(send);
  });
  return form;
}

const notices = byID("toasts");

/**
 * @param {string} text
 * @param {string[]} [details]
 * @param {"ok" | "warning" | "error" | "outage"} [tone] an outage lasts until the server answers again
 */
export function toast(text, details = [], tone = details.length ? "warning" : "ok") {
  const notice = el(
    "div",
    { class: "toast " + tone },
    el("div", {}, el("strong", {}, sentence(text)), ...details.map((line) => el("p", {}, ...withCode(sentence(line))))),
    el("button", { class: "quiet", "aria-label": "Dismiss", click: () => notice.remove() }, "×"),
  );
  // Everything outside a modal dialog is inert, and so would be neither seen nor read out.
  const parent = document.querySelector("#sheet[open]") ?? document.body;
  if (notices.parentNode !== parent) parent.append(notices);
  notices.replaceChildren(notice);
  if (tone === "ok") setTimeout(() => notice.remove(), 4000);
}

export function endOutage() {
  notices.querySelector(".outage")?.remove();
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? { message: error.message, hint: error.hint } : { message: "the server cannot be reached", hint: "" };
}
