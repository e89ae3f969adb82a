// Changes that agents cannot see yet: pages that are not committed, and commits that are not pushed.

import { post } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, inTurn } from "./attempt.js";
import { byID, command, counted, el, show } from "./dom.js";
import { actor } from "./identity.js";

/** @param {Kanban} board */
export function drawUnseen({ uncommitted, unpushed }) {
  byID("uncommitted").hidden = !uncommitted;
  if (uncommitted) {
    show(byID("uncommitted"), uncommitted, () => [
      el("span", {}, el("strong", {}, counted(uncommitted.total, "uncommitted page") + ". "), "Agents see a change only once it is committed."),
      committing(uncommitted),
    ]);
  }
  byID("unpushed").hidden = !unpushed;
  if (unpushed) {
    show(byID("unpushed"), unpushed, () => [el("span", {}, el("strong", {}, "Not pushed. "), "Agents in other clones see a commit only once it is pushed."), command(unpushed)]);
  }
}

/**
 * The command that commits pages, after a button that does the same where the server can.
 * @param {Uncommitted} pages
 * @param {string} [item] with none, all of them
 */
export function committing(pages, item) {
  const { command: line, on_target, tag } = pages;
  const commit = async () => {
    if (!(await isWanted(pages))) return;
    const { paths } = await post("commit", { item, tag }, { actor: actor() });
    if (paths.length) toast("Committed " + counted(paths.length, "page"));
  };
  const element = command(line);
  if (on_target) element.prepend(el("button", { class: "small primary", "data-key": "commit", click: () => inTurn(() => attempt(commit)) }, "Commit"));
  return element;
}

/**
 * Lists what a commit takes, unless that is the one page that its command names, and nothing is lost by it.
 * @param {Uncommitted} uncommitted
 */
async function isWanted({ pages, total }) {
  if (total === 1 && pages[0].change !== "removed" && !pages[0].staged_differs) return true;
  const rows = pages.map(({ path, change, staged_differs }) => el("li", {}, el("code", {}, path), " " + change, staged_differs && ", which replaces its staged version"));
  const rest = total > pages.length && el("li", { class: "muted" }, `and ${(total - pages.length).toLocaleString()} more`);
  return ask(`Commit ${counted(total, "page")}?`, [el("ul", {}, ...rows, rest)], "Commit");
}
