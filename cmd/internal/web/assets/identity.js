// Who the page acts as.

import { chosenActor } from "./api.js";
import { ask } from "./ask.js";
import { el } from "./dom.js";
import { reconnect } from "./live.js";
import { refresh, store } from "./store.js";

export const actor = () => store.board?.actor ?? "";

/**
 * Leaves out the prefix, and the middle of an agent's session id.
 * @param {string} name
 */
export const shortName = (name) => name.replace(/^(agent|human):/, "").replace(/[0-9a-f]{8}-[0-9a-f-]{8,}([0-9a-f]{4})$/, "…$1");

export async function askActor() {
  const input = el("input", {
    value: chosenActor.get(),
    placeholder: chosenActor.get() ? "" : actor(),
    maxlength: "200",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const note = "Your claims and moves carry this name. A person's name starts with human:. Leave it empty to be whoever runs the server.";
  if (await ask("Who are you?", [el("p", {}, note), el("label", {}, "Act as", input)], "Save")) {
    chosenActor.set(input.value.trim());
    reconnect();
    await refresh();
  }
}
