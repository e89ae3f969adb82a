// Follows an item's logs, or the landing's. Only the end of a long log is kept on the page.

import { get } from "./api.js";
import { ask, explain } from "./ask.js";
import { command, el, sentence, show } from "./dom.js";
import { sleep } from "./live.js";

const POLL = 1000;
const MOST_CHARACTERS = 300_000;

/**
 * A view that follows the newest log, or the one chosen, for as long as it is on the page.
 * @param {string} item empty for the checks of landings
 * @param {string} [host] the machine of another clone that has worked on it
 * @param {string} [first] the name of the log to start with
 */
export function logView(item, host, first = "") {
  const chooser = el("select", { "aria-label": "Log", change: () => choose(chooser.value) });
  const note = el("div", { class: "log-note" });
  const lines = el("span");
  const unfinished = el("span");
  const output = el("pre", { class: "log", tabindex: "0", role: "log", "aria-live": "off", "aria-label": "Output" }, lines, unfinished);
  const element = el("div", { class: "log-view" }, chooser, note, output);
  let [wanted, name, after, size, shortened] = [first, "", "", 0, false];

  /** @param {string} chosen */
  function choose(chosen) {
    wanted = chooser.selectedIndex ? chosen : "";
    name = after = "";
    void read();
  }

  async function read() {
    const asked = wanted + after;
    const part = await get("logs", { item, log: wanted, after }).catch((error) => {
      show(note, "failure", () => [el("p", { class: "muted" }, sentence(explain(error).message))]);
    });
    if (!part || asked !== wanted + after) return;
    const atEnd = part.log !== name || output.scrollHeight - output.scrollTop - output.clientHeight < 40;
    if (part.log !== name || part.skipped) {
      lines.replaceChildren();
      [size, shortened] = [0, part.skipped];
    }
    [name, after, size] = [part.log, part.next, size + part.text.length];
    if (part.text) lines.append(part.text);
    while (size > MOST_CHARACTERS && lines.childNodes.length > 1) {
      size -= lines.firstChild?.textContent?.length ?? 0;
      lines.firstChild?.remove();
      shortened = true;
    }
    if (unfinished.textContent !== part.unfinished) unfinished.textContent = part.unfinished;
    show(chooser, part.logs, () => part.logs.toReversed().map((log) => el("option", { value: log.name }, log.title)));
    chooser.value = name;
    chooser.hidden = output.hidden = !name;
    show(note, [name, shortened], () => [
      host && el("p", { class: "muted" }, `Its agent ran in another clone, on ${host}, and the logs of that stay there.`),
      !name && !host && el("p", { class: "muted" }, "No log yet. ", el("code", {}, "git pull-work run"), " keeps one of each attempt, and a landing one of each check."),
      shortened && el("p", { class: "muted" }, "This is only the end. For all of it:"),
      shortened && command(part.command),
    ]);
    if (atEnd) output.scrollTop = output.scrollHeight;
  }

  chooser.hidden = output.hidden = true;
  void (async () => {
    do {
      if (!document.hidden) await read();
      await sleep(POLL);
    } while (element.isConnected);
  })();
  return element;
}

/**
 * Shows one of an item's logs, such as that of the check that it failed.
 * @param {{id: string, path: string}} item
 * @param {string} name
 */
export const openLog = ({ id, path }, name) => ask("The logs of " + id, [logView(path, undefined, name)]);

export const openLandingLog = () => ask("The landing's checks", [logView("")]);
