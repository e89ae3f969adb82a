// The summary above the columns: what needs a person, who is working, what is landing
// and what is next.

import { claim } from "./actions.js";
import { holder, itemLink, troubleBadge, troubleText } from "./card.js";
import { countdown, elapsed } from "./clock.js";
import { answer, reoffer } from "./decide.js";
import { byID, command, counted, el, sentence, show } from "./dom.js";
import { editCard } from "./editor.js";
import { land } from "./landing.js";
import { openLandingLog } from "./log.js";
import { FILTERS, notify, openCard, setView, store } from "./store.js";

/** @typedef {import("./dom.js").Child} Child */

const ROWS = { needs: 5, working: 8, landing: 3 };
// While nothing needs a person, a wide screen gives that room to two columns of agents.
const ROOMY_ROWS = 20;
const wide = matchMedia("(width > 74rem)");
wide.addEventListener("change", notify);
// After a press, the next row takes the place of the last. A double click must not act on both.
const SETTLING = 1000;

const panels = { needs: section("Needs you", "needs"), working: section("Working now", "working"), landing: section("Landing", "landing"), next: section("Next up", "next") };
byID("glance").append(...Object.values(panels));

/** @type {Set<string>} the panels that show all their rows */
const expanded = new Set();
let settling = false;

/**
 * @param {string} title
 * @param {string} name
 */
function section(title, name) {
  return el("section", { class: "panel " + name, "aria-label": title });
}

/** @param {Kanban} board */
export function drawGlance(board) {
  const { working, needs_you, landing, next, no_next, actor } = board;
  const roomy = wide.matches && !countNeeds(board);
  const state = [[...expanded], settling, actor, roomy];
  byID("glance").hidden = false;
  byID("glance").classList.toggle("roomy", roomy);
  show(panels.needs, [needs_you, board.alerts, store.view.get("stuck"), state], () => needsPanel(board));
  show(panels.working, [working, state], () => workingPanel(working, roomy ? ROOMY_ROWS : ROWS.working));
  show(panels.landing, [landing, [...store.landing], state], () => landingPanel(landing));
  show(panels.next, [next, no_next, filtered(), state], () => nextPanel(next, no_next));
}

/**
 * @param {string} title
 * @param {number} count
 * @param {Child[]} tools
 */
const head = (title, count, ...tools) => el("div", { class: "panel-head" }, el("h2", {}, title, " ", count && el("span", { class: "count" }, count.toLocaleString())), ...tools);

/**
 * Shows the first rows, and says how many it leaves out.
 * @param {keyof typeof ROWS} name
 * @param {HTMLElement[]} all
 * @param {number} total
 * @param {number} [first] how many to show
 */
function rows(name, all, total, first = ROWS[name]) {
  const long = all.length > first + 1;
  const open = expanded.has(name) || !long;
  const click = () => {
    if (!expanded.delete(name)) expanded.add(name);
    notify();
  };
  return [
    el("ul", { class: "rows" }, ...(open ? all : all.slice(0, first))),
    open && total > all.length && el("p", { class: "muted" }, `and ${(total - all.length).toLocaleString()} more in the columns`),
    long && el("button", { class: "link", "aria-expanded": String(open), "data-key": "all", click }, open ? "Show fewer" : `Show ${(total - first).toLocaleString()} more`),
  ];
}

/**
 * A button that acts at once.
 * @param {string} text
 * @param {Card} card
 * @param {(card: Card) => Promise<void>} action
 */
function actButton(text, card, action) {
  const click = async () => {
    if (settling) return;
    settling = true;
    notify();
    await action(card);
    setTimeout(() => {
      settling = false;
      notify();
    }, SETTLING);
  };
  return el("button", { class: "small" + (settling ? " settling" : ""), "aria-label": `${text} ${card.id}`, "data-key": text + card.path, click }, text);
}

/** @param {Card} card */
const titleLink = (card) => itemLink(card.path, { class: "clip", dir: "auto", title: card.title, "data-key": card.path }, card.title);

/** @param {Kanban} board */
export const countNeeds = ({ needs_you, alerts }) => needs_you.reduce((sum, kind) => sum + kind.total, alerts.length);

/** @param {Kanban} board */
function needsPanel(board) {
  const { needs_you, alerts } = board;
  const total = countNeeds(board);
  if (!total) return [head("Needs you", 0), el("p", { class: "muted" }, "Nothing needs you.")];
  const only = store.view.get("stuck");
  const chips = needs_you.map(({ kind, total, noun }) => {
    const click = () => setView({ stuck: only === kind ? "" : kind });
    return el("button", { class: "badge " + kind, "aria-pressed": String(only === kind), title: "Show only these", "data-key": kind, click }, `${total.toLocaleString()} ${noun}`);
  });
  const chosen = needs_you.filter(({ kind }) => kind === only);
  const listed = chosen.length ? chosen : needs_you;
  const all = listed.flatMap(({ cards }) => cards.map(needRow));
  const count = listed.reduce((sum, kind) => sum + kind.total, alerts.length);
  return [head("Needs you", total, ...chips), ...rows("needs", [...alerts.map(alertRow), ...all], count)];
}

/** @param {Kanban["alerts"][number]} alert */
function alertRow({ kind, message, command: line }) {
  const stopped = kind === "target_broken";
  const text = el("div", {}, stopped && el("strong", {}, "Landing has stopped. "), sentence(message));
  return el("li", { class: "stop" }, text, stopped ? el("button", { class: "small", "data-key": "stop", click: openLandingLog }, "Read the log") : command(line));
}

/** @param {Card} card */
function needRow(card) {
  const need = /** @type {Trouble} */ (card.need);
  const why = el("p", { class: "why" }, troubleBadge(need), el("span", { class: "clip muted", dir: "auto", title: need.message }, troubleText(need)));
  return el("li", {}, el("div", {}, titleLink(card), why), needButton(card, need));
}

/**
 * @param {Card} card
 * @param {Trouble} need
 */
function needButton(card, { kind }) {
  /**
   * @param {string} text
   * @param {() => unknown} click
   */
  const opens = (text, click) => el("button", { class: "small", "aria-label": `${text} ${card.id}`, "data-key": text + card.path, click }, text);
  if (card.actions.includes("answer")) return opens("Answer", () => answer(card));
  if (card.actions.includes("land")) return opens("Review", () => openCard(card.path, "changes"));
  if (kind === "stale") return opens("See why", () => openCard(card.path));
  if (kind === "unreadable" || kind === "invalid") return opens("Correct", () => editCard(card));
  if (kind === "failed") return opens("Read the log", () => openCard(card.path, "log"));
  if (card.actions.includes("reoffer")) return actButton("Offer again", card, reoffer);
  return opens("Open", () => openCard(card.path));
}

/**
 * @param {Cards} working
 * @param {number} first
 */
function workingPanel({ cards, total }, first) {
  if (!total) return [head("Working now", 0), el("p", { class: "muted" }, "Nobody holds an item.")];
  // By name, so that a renewal moves no row.
  const held = cards.flatMap((card) => (card.claim ? [{ card, claim: card.claim }] : []));
  held.sort((a, b) => a.claim.claimed_by.localeCompare(b.claim.claimed_by, undefined, { numeric: true }) || a.card.id.localeCompare(b.card.id));
  // A fleet renews its leases, so how long an item has taken says more, until its lease is nearly out.
  const times = (/** @type {Claim} */ claim) => el("span", { class: "times" }, countdown(claim.expires_at), el("span", { title: "How long it has been held" }, "for ", elapsed(claim.claimed_at)));
  const all = held.map(({ card, claim }) => el("li", { title: card.progress }, holder(card, claim), titleLink(card), times(claim)));
  return [head("Working now", total), ...rows("working", all, total, first)];
}

/** @param {Landing} landing */
function landingPanel({ queue, total, ready, running, landed, by_pull_request }) {
  const asked = store.landing.size > 0;
  const all = queue.map(({ id, path, title, state, message }) => {
    const checking = running?.items.includes(id);
    const badge = el("span", { class: "badge " + (checking ? "checking" : state.replaceAll(" ", "_")), title: sentence(message) }, checking ? "checking" : state);
    const attributes = { class: "clip", dir: "auto", "data-key": id };
    return el("li", {}, path ? itemLink(path, attributes, title) : el("span", attributes, title || id), badge);
  });
  const button = ready > 0 && !running && !asked && el("button", { class: "small primary", "data-key": "land", click: () => land() }, `${by_pull_request ? "Propose" : "Land"} ${ready.toLocaleString()}`);
  const step = running && (running.step === "check" ? "Checking " : "Setting up for ") + (running.items.length ? counted(running.items.length, "item") : "the target alone");
  const activity = running
    ? el("p", { class: "activity" }, el("span", {}, step, " · ", elapsed(running.since)), el("button", { class: "link", "data-key": "log", click: openLandingLog }, "Follow"))
    : asked && el("p", { class: "activity" }, el("span", {}, by_pull_request ? "Asking GitHub" : "Merging"));
  return [
    head("Landing", total, landed > 0 && el("span", { class: "muted tally", title: "In the last 12 hours" }, `${landed.toLocaleString()} landed`), button),
    activity,
    ...(total ? rows("landing", all, total) : [!activity && el("p", { class: "muted" }, "Nothing waits to land.")]),
  ];
}

/** Whether some filter narrows what is next. */
const filtered = () => FILTERS.some((key) => key !== "q" && key !== "stuck" && store.view.has(key));

/**
 * @param {Card | null} card
 * @param {Failure | undefined} failure
 */
function nextPanel(card, failure) {
  const title = filtered() ? "Next up in this filter" : "Next up";
  if (!card) return [head(title, 0), el("p", { class: "muted reason", title: failure?.error }, sentence(failure?.error ?? ""))];
  return [head(title, 0, actButton("Claim", card, claim)), titleLink(card), el("p", { class: "muted clip" }, sentence(card.why ?? ""))];
}
