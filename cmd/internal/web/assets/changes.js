// The commits and the diff of a branch, or of what changed under a plan. A file's patch
// is fetched when it is opened, so a change of any size is quick to show.

import { get } from "./api.js";
import { explain } from "./ask.js";
import { ago } from "./clock.js";
import { command, counted, el, sentence, show } from "./dom.js";

const COMMITS_SHOWN = 6;
// The first files are open from the start, while they are within these bounds together.
const OPEN_FILES = 8;
const OPEN_LINES = 500;
const LINES_AT_A_TIME = 1000;

/**
 * A view that is kept up to date by its `update`. It is drawn anew only when the commits change.
 * @param {Record<string, string>} query
 * @param {string} page the item's own, which starts closed
 */
export function changesView(query, page) {
  const dirty = el("div");
  const list = el("div", {}, el("p", { class: "muted" }, "Loading…"));
  let loading = false;
  let fetch = "true";
  const view = {
    element: el("div", { class: "changes" }, dirty, list),
    /** The last commit that is shown. */
    commit: "",
    async update() {
      if (loading) return;
      loading = true;
      try {
        const changes = await get("changes", { ...query, fetch });
        const ofBranch = !query.since_plan && !changes.landed;
        const moved = ofBranch && view.commit !== "" && view.commit !== changes.commit;
        view.commit = changes.commit;
        show(dirty, changes.uncommitted ?? "", () => [changes.uncommitted && el("p", { class: "callout warning" }, "Not committed yet, and not shown: " + changes.uncommitted)]);
        const lasting = query.since_plan ? [changes.commits, changes.files] : [changes.base, changes.commit];
        show(list, lasting, () => [moved && el("p", { class: "callout warning" }, "The branch has new commits since you opened it."), ...describe(changes, query, page)]);
      } catch (error) {
        const { message, hint } = explain(error);
        if (!view.commit) show(list, message, () => [el("p", { class: "muted" }, sentence(message), hint && `. ${sentence(hint)}.`)]);
      }
      [loading, fetch] = [false, "false"];
    },
  };
  return view;
}

/**
 * @param {Changes} changes
 * @param {Record<string, string>} query
 * @param {string} page
 */
function describe(changes, query, page) {
  const { commits, files, total_commits, total_files } = changes;
  if (!total_commits && !total_files) return [el("p", { class: "muted" }, "Nothing is committed on ", el("code", {}, changes.branch), " yet.")];
  /** @param {Changes["commits"]} some */
  const log = (some) =>
    el("ol", { class: "commits" }, ...some.map(({ sha, subject, author, at }) => el("li", {}, el("code", { class: "muted" }, sha.slice(0, 7)), el("span", { dir: "auto" }, subject), el("span", { class: "muted by" }, author, " · ", ago(at)))));
  const earlier = total_commits - COMMITS_SHOWN;
  let [openFiles, openLines] = [0, 0];
  const patches = files.map((file) => {
    const lines = file.added + file.removed;
    const open = !file.binary && (file.path !== page || total_files === 1) && openFiles < OPEN_FILES && openLines + lines <= OPEN_LINES;
    if (open) [openFiles, openLines] = [openFiles + 1, openLines + lines];
    return fileView(file, query, open);
  });
  return [
    el("p", { class: "totals" }, el("strong", {}, counted(total_commits, "commit"), ", ", counted(total_files, "file")), " ", tally(changes), " on ", el("code", {}, changes.branch)),
    log(commits.slice(0, COMMITS_SHOWN)),
    earlier > 0 && el("details", {}, el("summary", {}, counted(earlier, "earlier commit")), log(commits.slice(COMMITS_SHOWN))),
    ...patches,
    (total_files > files.length || total_commits > commits.length) && el("div", { class: "rest" }, el("p", { class: "muted" }, "This is only the start. For all of it:"), command(changes.command)),
  ];
}

/** @param {{added: number, removed: number}} counts */
export const tally = ({ added, removed }) => el("span", { class: "tally" }, el("span", { class: "added" }, "+" + added.toLocaleString()), " ", el("span", { class: "removed" }, "−" + removed.toLocaleString()));

/**
 * @param {Changes["files"][number]} file
 * @param {Record<string, string>} query
 * @param {boolean} open
 */
function fileView(file, query, open) {
  const body = el("div", {}, el("p", { class: "muted rest" }, "Loading…"));
  let loaded = false;
  const toggle = async () => {
    if (loaded || !details.open) return;
    loaded = true;
    try {
      body.replaceChildren(...patchView(await get("diff", { ...query, path: file.path, from: file.from ?? "" })));
    } catch (error) {
      loaded = false;
      body.replaceChildren(el("p", { class: "muted rest" }, sentence(explain(error).message)));
    }
  };
  const name = el("code", {}, spelledOut(file.from ? `${file.from} → ${file.path}` : file.path));
  const details = el("details", { class: "file", open, toggle }, el("summary", {}, name, file.binary ? el("span", { class: "muted" }, "binary or very large") : tally(file)), body);
  return details;
}

/**
 * Shows the characters of a name that would hide or reorder others, as the server does in a patch.
 * @param {string} name
 */
const spelledOut = (name) => name.replace(/[\p{Cc}\p{Cf}]/gu, (hidden) => "\\u" + hidden.codePointAt(0)?.toString(16).padStart(4, "0"));

/** @param {Diff} diff */
function patchView(diff) {
  const lines = diff.text.replace(/\n$/, "").split("\n");
  const table = el("div", { class: "lines" });
  let [at, before, after, inHunk] = [0, 0, 0, false];
  const addLines = () => {
    for (const end = Math.min(at + LINES_AT_A_TIME, lines.length); at < end; at++) {
      const text = lines[at];
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
      if (hunk) [before, after, inHunk] = [Number(hunk[1]), Number(hunk[2]), true];
      else if (text.startsWith("diff ")) inHunk = false;
      if (!inHunk && /^(diff|index|---|\+\+\+|similarity|rename|new file mode 100644) ?/.test(text)) continue;
      const kind = (inHunk && { "+": "added", "-": "removed", " ": "same" }[text[0]]) || "about";
      const number = { added: after, same: after, removed: before }[kind];
      if (kind === "removed" || kind === "same") before++;
      if (kind === "added" || kind === "same") after++;
      table.append(el("div", { class: kind, "data-line": number?.toString() }, text));
    }
    more.hidden = at === lines.length;
    cut.hidden = !more.hidden || !diff.cut;
  };
  const more = el("button", { class: "link rest", click: addLines }, "Show more");
  const cut = el("div", { class: "rest" }, el("p", { class: "muted" }, "This is only the start. For all of it:"), command(diff.command));
  addLines();
  return [table, more, cut];
}
