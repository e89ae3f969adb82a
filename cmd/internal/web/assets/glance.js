// The summary above the columns: what needs a person, who is working, what is landing
// and what is next.

import { claim } from "./actions.js";
import { byID, el, sentence, show } from "./dom.js";
import { countNeeds, needsPanel } from "./needs.js";
import { actButton, head, panelState, ROWS, titleLink } from "./panel.js";
import { landingPanel } from "./queue.js";
import { notify, store } from "./store.js";
import { workingPanel } from "./working.js";

// While nothing needs a person, a wide screen gives that room to two columns of agents.
const ROOMY_ROWS = 20;
const wide = matchMedia("(width > 74rem)");
wide.addEventListener("change", notify);

const panels = { needs: section("Needs you", "needs"), working: section("Working now", "working"), landing: section("Landing", "landing"), next: section("Next up", "next") };
byID("glance").append(...Object.values(panels));

/**
 * @param {string} title
 * @param {string} name
 */
function section(title, name) {
  return el("section", { class: "panel " + name, "aria-label": title });
}

/** @param {Kanban} board */
export function drawGlance(board) {
  const { working, needs_you, landing, fleet, actor } = board;
  const { next, no_next } = board.in_filter ?? board;
  const filtered = board.in_filter !== undefined;
  const roomy = wide.matches && !countNeeds(board) && !board.stopped;
  const state = [panelState(), actor, roomy];
  byID("glance").hidden = false;
  byID("glance").classList.toggle("roomy", roomy);
  show(panels.needs, [needs_you, board.alerts, board.stopped, store.view.get("stuck"), state], () => needsPanel(board));
  show(panels.working, [working, fleet, state], () => workingPanel(working, fleet, roomy ? ROOMY_ROWS : ROWS.working));
  show(panels.landing, [landing, [...store.landing], state], () => landingPanel(landing));
  show(panels.next, [next, no_next, filtered, state], () => nextPanel(next, no_next, filtered));
}

/**
 * @param {Card | null} card
 * @param {Failure | undefined} failure
 * @param {boolean} filtered
 */
function nextPanel(card, failure, filtered) {
  const title = filtered ? "Next up in this filter" : "Next up";
  if (!card) return [head(title, 0), el("p", { class: "muted reason", title: failure?.error }, sentence(failure?.error ?? ""))];
  return [head(title, 0, actButton("Claim", card, claim)), titleLink(card), el("p", { class: "muted clip" }, sentence(card.why ?? ""))];
}
