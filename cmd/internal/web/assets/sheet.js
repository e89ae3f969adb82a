// The open card: its details, the changes on its branch, and its logs.

import { chooseColumn, claim, move, release } from "./actions.js";
import { lacksToken } from "./api.js";
import { explain } from "./ask.js";
import { priority } from "./card.js";
import { changesView } from "./changes.js";
import { ago } from "./clock.js";
import { answer, answerLabel, reoffer, replan } from "./decide.js";
import { byID, byKey, el, sentence, show } from "./dom.js";
import { editCard } from "./editor.js";
import { redirect, reject } from "./feedback.js";
import { actor } from "./identity.js";
import { approve, land, landingOf } from "./landing.js";
import { linksPicture } from "./links.js";
import { logView } from "./log.js";
import { prose, webLink } from "./prose.js";
import { checkResult, heldWork, situation, stackCallout } from "./situation.js";
import { mustWait } from "./stack.js";
import { stopAgent } from "./steer.js";
import { setView, store } from "./store.js";
import { askToken } from "./token.js";
import { vouch } from "./vouch.js";

const FILES_SHOWN = 12;
const LEASES = [["30m", "30 min"], ["2h", "2 hours"], ["8h", "8 hours"], ["24h", "24 hours"]];
/** @type {[Tab, string][]} */
const TABS = [["", "Details"], ["changes", "Changes"], ["log", "Log"]];

const dialog = /** @type {HTMLDialogElement} */ (byID("sheet"));
const head = el("header");
const body = el("div", { class: "sheet-body", tabindex: "0", autofocus: true });
const term = el("select", { "aria-label": "Length of the lease", "data-key": "term" });
const tokenRequest = el("div", {}, el("p", { class: "muted" }, "This board needs a token."), el("button", { click: askToken }, "Enter the token"));
let handoffOpen = false;
let lastItem = "";

/**
 * What one tab of one card shows. Its parts last while it is open, so that a live
 * update keeps the reader's place in a diff or a log.
 * @typedef {{key: string, draw(sheet: Sheet): void}} Pane
 * @type {Pane | undefined}
 */
let pane;
/** @type {Sheet | undefined} */
let drawn;
/**
 * The changes that were last read since the card was opened, on whichever tab it is now.
 * @type {{path: string, changes: {commit: string}} | undefined}
 */
let read;

export function startSheet() {
  dialog.append(el("button", { class: "quiet close", "aria-label": "Close", click: close }, "×"), head, body);
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  dialog.addEventListener("cancel", close);
}

const close = () => setView({ item: "", tab: "" });

function hide() {
  if (!dialog.open) return;
  dialog.close();
  read = undefined;
  clear();
  document.body.append(byID("toasts"));
  // The element that opened the card is gone if the card has changed since.
  if (!document.querySelector("main:focus-within")) byKey(byID("columns"), lastItem)?.focus();
}

/** @param {Node[]} content */
function clear(...content) {
  pane = drawn = undefined;
  body.replaceChildren(...content);
  body.scrollTop = 0;
}

export function drawSheet() {
  const item = store.view.get("item");
  if (!item) return hide();
  const sheet = store.sheet;
  if (!sheet || sheet instanceof Error) {
    show(head, item, () => [el("h2", { id: "sheet-title" }, item)]);
    clear(lacksToken(sheet) ? tokenRequest : el("p", { class: "muted" }, sheet ? sentence(explain(sheet).message) : "Loading…"));
  } else {
    const tab = TABS.find(([name]) => name === store.view.get("tab"))?.[0] ?? "";
    show(head, [sheet.card, sheet.form?.differs, sheet.outage, sheet.hold, landingOf(sheet.card).label, tab, actor(), isLanding(sheet.card)], () => heading(sheet, tab));
    const key = tab + " " + sheet.card.path;
    if (pane?.key !== key) {
      clear();
      pane = { key, ...{ "": detailsPane, changes: changesPane, log: logPane }[tab](sheet) };
    }
    if (drawn !== sheet) pane.draw((drawn = sheet));
  }
  if (!dialog.open) dialog.showModal();
  lastItem = item;
  if (!document.querySelector("dialog:focus-within")) body.focus();
}

/** @param {Card} card */
const isLanding = ({ id }) => store.landing.has(id) || store.board?.landing.running?.items.includes(id) === true;

/**
 * @param {Sheet} sheet
 * @param {Tab} current
 */
function heading(sheet, current) {
  const { card } = sheet;
  const column = store.board?.columns.find(({ id }) => id === card.column);
  const tabs = TABS.map(([tab, text]) => el("button", { "aria-pressed": String(tab === current), "data-key": "tab" + tab, click: () => setView({ tab }) }, text));
  return [
    el("div", { class: "card-head", "data-column": card.column }, priority(card), el("span", { class: "id" }, card.id), el("span", { class: "dot" }), column?.title),
    el("h2", { id: "sheet-title", dir: "auto" }, card.title),
    el("div", { class: "buttons" }, ...buttons(sheet)),
    sheet.outage && el("p", { class: "muted" }, "GitHub cannot be read, so this is the issue as it was last fetched, without its comments."),
    sheet.form?.differs && el("p", { class: "muted" }, "Your copy in ", el("code", {}, sheet.form.worktree), " differs from the page shown here. Edit shows that copy."),
    el("nav", { "aria-label": "Parts of the card" }, ...tabs),
  ];
}

/** @param {Card} card */
const commitRead = (card) => (read?.path === card.path ? read.changes.commit : undefined);

/**
 * @param {Sheet} sheet
 * @returns {[string, () => unknown]}
 */
function landButton({ card, hold }) {
  if (isLanding(card)) return [landingOf(card).merges ? "Landing…" : "Asking GitHub…", () => {}];
  if (hold) return ["Approve…", () => approve(card, hold, commitRead(card))];
  return [landingOf(card).label, () => land(card, commitRead(card))];
}

/** @param {Sheet} sheet */
function buttons(sheet) {
  const { card, hold } = sheet;
  const done = store.board?.columns.find(({ id }) => id === "done");
  const claims = () => claim(card, term.value);
  /** @type {Record<Action, [string, () => unknown]>} */
  const known = {
    answer: [answerLabel(card) + "…", () => answer(card)],
    land: landButton(sheet),
    reject: ["Reject…", () => reject(card)],
    replan: ["Replan", () => replan(card)],
    reoffer: ["Offer again", () => reoffer(card)],
    accept: ["Mark done", () => done && move(card, done)],
    claim: ["Claim", claims],
    renew: ["Renew", claims],
    release: ["Release", () => release(card)],
    redirect: ["Send feedback…", () => redirect(card)],
    stop: ["Stop…", () => stopAgent(card)],
    vouch: ["Vouch…", () => vouch(card)],
  };
  const lengths = card.actions.includes("renew") ? [["", "as before"], ...LEASES] : LEASES;
  show(term, [lengths, card.path], () => lengths.map(([value, text]) => el("option", { value }, text)));
  const mayLand = !mustWait(card.stack);
  const actions = card.actions.filter((action) => mayLand || action !== "land");
  return [
    ...actions.map((action, at) => {
      const [text, click] = known[action];
      const attributes = { class: at === 0 && action !== "reject" && "primary", disabled: action === "land" && isLanding(card), "data-key": click === claims ? "claim" : action, click };
      const button = el("button", attributes, text);
      return click === claims ? el("span", { class: "joined" }, button, term) : button;
    }),
    mayLand && hold?.unreviewed && !isLanding(card) && el("button", { "data-key": "review", click: () => land(card, commitRead(card)) }, "Review again"),
    (card.etag || card.stuck?.kind === "unreadable") && el("button", { "data-key": "edit", click: () => editCard(card) }, "Edit…"),
    card.etag && el("button", { "data-key": "move", click: () => chooseColumn(card) }, "Move to…"),
  ];
}

/** @param {Sheet} first */
function detailsPane({ card: { path } }) {
  const [top, rest] = [el("div"), el("div")];
  const sincePlan = changesView({ item: path, since_plan: "true" }, path);
  const why = section("What changed since it was planned", sincePlan.element);
  body.append(top, why, rest);
  return {
    /** @param {Sheet} sheet */
    draw(sheet) {
      const { card } = sheet;
      show(top, [card, sheet.hold, sheet.check, actor(), landingOf(card)], () => situation(sheet));
      why.hidden = !card.actions.includes("replan") || !sheet.plan_changes;
      if (!why.hidden) void sincePlan.update();
      show(rest, { ...sheet, card: { ...card, claim: undefined } }, () => sections(sheet));
    },
  };
}

/** @param {Sheet} first */
function changesPane({ card: { path } }) {
  const top = el("div");
  const changes = changesView({ item: path }, path);
  body.append(top, changes.element);
  read = { path, changes };
  return {
    /** @param {Sheet} sheet */
    draw(sheet) {
      const { card, check, hold } = sheet;
      const facts = [check, hold, card.stack, card.actions, landingOf(card), card.open_pull_request, isLanding(card)];
      show(top, facts, () => [hold && heldWork(hold, card), stackCallout(card), checkResult(sheet)]);
      void changes.update();
    },
  };
}

/** @param {Sheet} first */
function logPane({ card, host }) {
  body.append(logView(card.path, host));
  return { draw() {} };
}

/** @param {Sheet} sheet */
function sections(sheet) {
  const { card, html, notes_html, drift, handoff_html, history } = sheet;
  return [
    notes_html && section("Progress on its branch", prose(notes_html, card.path)),
    section("Page", html ? prose(html, card.path) : el("p", { class: "muted" }, "There is no text to show.")),
    section(
      "Fields",
      facts([
        ["Page status", card.status_text ?? card.status.replace("_", " ")],
        [card.column === "blocked" ? "Blocked" : "Selection", !card.stuck && !card.need && sentence(card.why ?? "")],
        ["Last note", !card.note && card.previous?.note],
        ["Assignee", card.assignees?.join(", ")],
        ["Labels", card.labels?.join(", ")],
        ["Milestone", card.milestone],
        card.url ? ["Issue", webLink(card.url, card.url)] : ["File", el("code", {}, card.path)],
      ]),
    ),
    section("Dependencies", linksPicture(sheet)),
    drift && section("Drift", ...driftReport(drift)),
    section("Handoff", handoff_html ? handoff(handoff_html) : el("p", { class: "muted" }, "None yet. One is written when ", el("code", {}, "git pull-work"), " selects the item.")),
    section("History", ...historyView(history)),
  ];
}

/** @param {Sheet["history"]} history */
function historyView(history) {
  if (!history.length) return [el("p", { class: "muted" }, "It has not been claimed or committed.")];
  const hasCommits = history.some(({ commit }) => commit);
  const note = hasCommits && el("p", { class: "muted" }, "Only commits that changed its page are listed.");
  return [el("ol", { class: "history" }, ...history.map(happening)), note];
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
const section = (title, ...content) => el("section", { "aria-label": title }, el("h3", {}, title), ...content);

/** @param {[string, import("./dom.js").Child][]} rows those with no value are left out */
const facts = (rows) => el("dl", { class: "facts" }, ...rows.flatMap(([name, value]) => (value ? [el("dt", {}, name), el("dd", {}, value)] : [])));

/** @param {Drift} drift */
function driftReport(drift) {
  const [verdict, ...reasons] = drift.reasons;
  const inScope = new Set(drift.intersections);
  return [
    el("p", {}, el("span", { class: "badge " + drift.classification }, drift.classification.replace("_", " ")), " ", sentence(verdict)),
    ...reasons.map((reason) => el("p", { class: "muted" }, sentence(reason))),
    facts([
      ["Planned at", drift.planned_base_sha && el("code", {}, drift.planned_base_sha.slice(0, 10))],
      ["Age in days", drift.planned_age_days?.toLocaleString()],
      ["Commits since", drift.commits_since !== null && `${drift.commits_since.toLocaleString()} on ${drift.target_ref}`],
      ["In its scope", files(drift.intersections)],
      ["Also changed", files(drift.changed_files.filter((file) => !inScope.has(file)))],
      ["Risks", drift.material_drift.filter((kind) => kind !== "no_material_drift").join(", ").replaceAll("_", " ")],
    ]),
  ];
}

/** @param {string[]} paths */
function files(paths) {
  const rest = paths.length - FILES_SHOWN;
  const rows = paths.slice(0, FILES_SHOWN).map((path) => el("li", {}, el("code", {}, path)));
  return paths.length && el("ul", {}, ...rows, rest > 0 && el("li", { class: "muted" }, `and ${rest.toLocaleString()} more`));
}

/** @param {string} html */
function handoff(html) {
  const toggle = () => void (handoffOpen = details.open);
  const details = el("details", { open: handoffOpen, toggle }, el("summary", { "data-key": "handoff" }, "What its last selection wrote"), prose(html, ""));
  return details;
}

/** @param {Happening} event */
function happening({ at, actor, what, detail, commit }) {
  const headline = el("span", {}, el("strong", {}, actor), " ", what, " ", commit && el("code", {}, commit.slice(0, 7)));
  return el("li", {}, ago(at), el("div", {}, headline, detail && el("p", { class: "muted", dir: "auto" }, detail)));
}
