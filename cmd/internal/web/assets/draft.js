// An edit of an item while it is typed: what it started from, and what has changed there meanwhile.
// The server joins the two. This only shows the result.

import { post, Refusal } from "./api.js";
import { changedMeanwhile, Clashes } from "./clashes.js";
import { controls, fill, nameOf, theirLines, theirVersion } from "./controls.js";
import { el } from "./dom.js";
import { actor } from "./identity.js";

/** How often a save is tried on a page that keeps changing in other places. */
const SAVE_TRIES = 3;

/**
 * @param {Values} values
 * @returns {Record<string, string>}
 */
function byKey({ fields, text }) {
  const values = Object.fromEntries(fields.map(({ key, value }) => [key, value]));
  return text === null ? values : { ...values, text };
}

const textMerged = () => new Refusal(412, { error: "somebody else changed the text meanwhile", hint: "it now has their lines as well as yours. Read it, and save again" });

export class Draft {
  #id;
  /** The page's path. */
  #item;
  #base;
  #inputs;
  /** @type {Record<string, string>} what each control held for the base's value, which it may spell otherwise */
  #untouched = {};
  /** @type {Set<string>} the keys of a save that may have arrived, which count as changed even once they are typed back */
  #sent = new Set();
  /** @type {Set<string>} the keys whose other value is on show */
  #clashes = new Set();
  /** @type {string[]} the lines of the base's text that clash */
  #theirLines = [];
  #place = el("div", { class: "muted" });
  #theirs = new Clashes();

  /**
   * @param {Card} card
   * @param {Form} form
   */
  constructor(card, form) {
    const { inputs, content } = controls(byKey(form), form.priorities);
    this.#id = card.id;
    this.#item = card.path;
    this.#base = form;
    this.#inputs = inputs;
    this.content = [this.#place, ...content, this.#theirs.element];
    this.#show(form, {});
  }

  /**
   * Only what the person changed is sent, so that the rest of the page stays as it is written.
   * @returns {Values}
   */
  #changes() {
    const changed = Object.entries(this.#inputs).filter(([key, input]) => this.#sent.has(key) || input.value !== this.#untouched[key]);
    const fields = changed.map(([key, input]) => ({ key, value: input.value }));
    return { fields: fields.filter(({ key }) => key !== "text"), text: fields.find(({ key }) => key === "text")?.value ?? null };
  }

  hasChanges() {
    return Object.keys(byKey(this.#changes())).length > 0;
  }

  /**
   * Writes the changes, if the item is as the form shows it or has changed only elsewhere.
   * @returns {Promise<Warned>}
   */
  async save() {
    const changed = Object.keys(byKey(this.#changes()));
    if (changed.some((key) => this.#clashes.has(key))) this.#theirs.requireConsent();
    for (let tries = 1; this.hasChanges(); tries++) {
      const changes = this.#changes();
      try {
        return await post("edit", { item: this.#item, fields: changes.fields, text: changes.text ?? undefined }, { actor: actor(), ifMatch: this.#base.etag });
      } catch (error) {
        if (!(error instanceof Refusal)) this.#sent = new Set(Object.keys(byKey(changes)));
        const outdated = error instanceof Refusal && [404, 412].includes(error.status);
        if (!outdated || tries === SAVE_TRIES) throw error;
      }
      await this.catchUp();
    }
    return {};
  }

  /** Starts from the item as it is now. It throws if that leaves something for the person to read before a save. */
  async catchUp() {
    const { fields, text } = this.#base;
    const draft = { item: this.#item, id: this.#id, base: { fields, text }, changes: this.#changes() };
    const rebased = await post("rebase-draft", draft, { actor: actor() });
    this.#item = rebased.path;
    const lines = rebased.form.text?.split("\n") ?? [];
    const earlier = this.#theirLines.filter((line) => lines.includes(line) && !rebased.their_lines.includes(line));
    this.#theirLines = [...earlier, ...rebased.their_lines];
    for (const key of rebased.clashes) this.#clashes.add(key);
    this.#show(rebased.form, byKey(rebased.changes));
    if (rebased.clashes.length) throw changedMeanwhile();
    if (rebased.text_merged) throw textMerged();
  }

  /**
   * @param {Form} form the new base
   * @param {Record<string, string>} changes
   */
  #show(form, changes) {
    const values = byKey(form);
    this.#base = form;
    this.#sent.clear();
    for (const [key, input] of Object.entries(this.#inputs)) {
      fill(input, values[key] ?? "");
      this.#untouched[key] = input.value;
      if (key in changes) fill(input, changes[key]);
      else this.#clashes.delete(key);
    }
    if (!this.#clashes.has("text")) this.#theirLines = [];
    const versionOf = (/** @type {string} */ key) => {
      if (key === "text") return theirLines(this.#theirLines);
      return theirVersion(nameOf(key), values[key] ?? "");
    };
    this.#theirs.show([...this.#clashes].map(versionOf));
    this.#place.replaceChildren();
    if (form.worktree) this.#place.append("You hold it in ", el("code", {}, form.worktree), ", so this is the copy there.");
  }
}
