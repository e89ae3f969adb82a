// Changes that agents cannot see yet: pages that are not committed, and commits that are not pushed.

import { post } from "./api.js";
import { ask, toast } from "./ask.js";
import { attempt, inTurn, warningsOf } from "./attempt.js";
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
  const deleted = uncommitted?.deleted;
  byID("deleted").hidden = !deleted;
  if (deleted) show(byID("deleted"), deleted, () => deletion(deleted));
  byID("unpushed").hidden = !unpushed;
  if (unpushed) {
    show(byID("unpushed"), unpushed, () => [el("span", {}, el("strong", {}, "Not pushed. "), "Agents in other clones see a commit only once it is pushed."), command(unpushed)]);
  }
}

/** @param {Deleted} deleted */
function deletion({ paths, total, restore }) {
  const headline = total === 1 ? `${paths[0]} is deleted. ` : `${counted(total, "page")} are deleted. `;
  const them = total === 1 ? "it" : "them";
  return [el("span", {}, el("strong", {}, headline), `Agents can still claim ${them} until you commit. To bring ${them} back:`), command(restore)];
}

/**
 * The command that commits pages, after a button that does the same where the server can.
 * If others hold them all, it says so instead.
 * @param {Uncommitted} pages
 * @param {string} [item] with none, all of them
 */
export function committing(pages, item) {
  const { command: line, on_target, tag } = pages;
  if (!line) return el("span", { class: "muted" }, whyHeld(pages));
  const commit = async () => {
    if (!(await isWanted(pages))) return;
    const committed = await post("commit", { item, tag }, { actor: actor() });
    if (committed.paths.length) toast("Committed " + counted(committed.paths.length, "page"), warningsOf(committed));
  };
  const element = command(line);
  if (on_target) element.prepend(el("button", { class: "small primary", "data-key": "commit", click: () => inTurn(() => attempt(commit)) }, "Commit"));
  return element;
}

/** @param {Uncommitted} uncommitted */
function whyHeld({ pages: [{ path, held_by }], total }) {
  if (total > 1) return "Others hold them all. Each can be committed once its lease has ended.";
  return `${held_by} holds ${path}, so it can be committed once that lease has ended.`;
}

/** @param {UncommittedPage} page */
function row({ path, change, staged_differs, held_by }) {
  if (held_by) return el("li", { class: "muted" }, el("code", {}, path), ` is left out, since ${held_by} holds it`);
  return el("li", {}, el("code", {}, path), " " + change, staged_differs && ", which replaces its staged version");
}

/**
 * Lists what a commit takes, unless that is the one page that its command names, and nothing is lost by it.
 * @param {Uncommitted} uncommitted
 */
async function isWanted({ pages, total, held }) {
  if (total === 1 && pages[0].change !== "removed" && !pages[0].staged_differs) return true;
  const rest = total > pages.length && el("li", { class: "muted" }, `and ${(total - pages.length).toLocaleString()} more`);
  return ask(`Commit ${counted(total - held, "page")}?`, [el("ul", {}, ...pages.map(row), rest)], "Commit");
}
