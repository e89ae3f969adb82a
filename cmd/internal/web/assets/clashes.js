// What a save would replace, and the one button that lets it.

import { Refusal } from "./api.js";
import { el } from "./dom.js";

export const changedMeanwhile = () => new Refusal(412, { error: "somebody else changed this meanwhile", hint: "theirs is shown above. Press Replace theirs to save yours in its place" });

export class Clashes {
  element = el("div", { class: "clashes" });
  #pressed = false;
  // It is no submit button, so Enter in a field does not press it.
  #button = el("button", { type: "button", click: () => this.#replace() }, "Replace theirs");

  /** @param {Node[]} versions theirs, of each value that clashes */
  show(versions) {
    this.element.replaceChildren(...versions);
    if (versions.length) this.element.append(el("div", {}, this.#button));
  }

  /** Throws unless the button sent the form. It has to be called before the save first waits. */
  requireConsent() {
    if (!this.#pressed) throw changedMeanwhile();
  }

  #replace() {
    this.#pressed = true;
    this.#button.form?.requestSubmit();
    this.#pressed = false;
  }
}
