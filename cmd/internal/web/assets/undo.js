// Taking landed work back.

import { post, Refusal } from "./api.js";
import { explain, fillIn, toast } from "./ask.js";
import { attempt, isNamed, warningsOf } from "./attempt.js";
import { el, present } from "./dom.js";
import { actor } from "./identity.js";
import { openLandingLog } from "./log.js";
import { refresh, store } from "./store.js";
import { fieldsOf, termsView } from "./terms.js";

/** @param {LandedItem} item */
export async function undo(item) {
  let terms = store.board?.landing.terms;
  if (!terms || !(await isNamed())) return;
  if (terms.style === "pr") return askWhyNot(item, terms);
  const feedback = el("textarea", { rows: "4", dir: "auto", autofocus: true });
  const drop = el("input", { type: "checkbox" });
  const others = otherItems();
  const shownTerms = el("div", {}, ...termsView(terms, false));
  const status = el("div", { role: "status" });
  const content = [
    el("p", { class: "muted", dir: "auto" }, `One new commit takes all that has landed for “${item.title || item.id}” back out of ${store.night?.target}, and the item is offered again.`),
    el("label", {}, "What was wrong, for the next agent", feedback),
    el("label", { class: "choice" }, drop, "Cancel the item instead"),
    others.element,
    shownTerms,
    status,
  ];

  /** @param {unknown} error */
  async function failed(error) {
    status.replaceChildren();
    if (!status.isConnected) toast(`${item.id} was not undone`, [explain(error).message], "error");
    if (!(error instanceof Refusal)) return error;
    const answer = /** @type {Partial<UndoAnswer>} */ (error.answer);
    if (answer.log) status.append(el("button", { type: "button", class: "link", click: () => openLandingLog() }, "Read the check's log"));
    if (error.reason === "terms_changed") {
      await refresh();
      terms = store.board?.landing.terms ?? terms;
      if (terms) shownTerms.replaceChildren(...present(termsView(terms, false)));
    }
    const hint = others.offer(error.reason, answer) ? "tick the box above to take those back too, or cancel" : error.hint;
    return new Refusal(error.status, { error: error.message, hint });
  }

  const words = { text: feedback, subject: String(item.commits) };
  await fillIn({ key: "undo " + item.path, title: "Undo " + item.id, accept: terms.check ? "Undo" : "Undo untested", wide: true, words }, content, async () => {
    status.replaceChildren(el("p", { class: "activity" }, "Undoing. It waits for a landing that is under way, and for the check."));
    const body = { items: [item.path, ...others.named()], feedback: feedback.value, drop: drop.checked };
    // A check takes as long as it takes.
    const call = { actor: actor(), signal: new AbortController().signal };
    const answer = await post("undo", { ...body, ...fieldsOf(/** @type {Terms} */ (terms), true) }, call).catch(async (error) => {
      throw await failed(error);
    });
    const ids = answer.items.map(({ id }) => id).join(", ");
    toast(body.drop ? `Undid and cancelled ${ids}` : `Undid ${ids}, for an agent to do again`, warningsOf(answer));
    void refresh();
  });
}

/**
 * Where work lands by pull request the server refuses, and says what to do instead.
 * @param {LandedItem} item
 * @param {Terms} terms
 */
function askWhyNot(item, terms) {
  const body = { items: [item.path], feedback: "", drop: false, dry_run: true, ...fieldsOf(terms, false) };
  return attempt(async () => void (await post("undo", body, { actor: actor() })));
}

/** The boxes with which a person agrees to take back what a refusal has named. None is ticked for them. */
function otherItems() {
  const element = el("div");
  /** @type {Map<string, {ids: string[], box: HTMLInputElement}>} by the refusal's reason */
  const offered = new Map();
  return {
    element,
    /**
     * Reports whether the refusal names items that could be taken back too.
     * @param {string | undefined} reason
     * @param {Partial<UndoAnswer>} answer
     */
    offer(reason, answer) {
      const known = {
        has_dependents: { ids: answer.dependents, why: "built on it" },
        landed_together: { ids: answer.landed_together, why: "in the same commit" },
        conflict: { ids: answer.collided_with, why: "changed the same lines later" },
        check_failed: { ids: answer.collided_with, why: "landed later, and may need it" },
      }[reason ?? ""];
      if (!reason || !known?.ids?.length) return false;
      const key = reason + " " + known.ids;
      if (!offered.has(key)) {
        const box = el("input", { type: "checkbox" });
        offered.set(key, { ids: known.ids, box });
        element.append(el("label", { class: "choice" }, box, `Also undo ${known.ids.join(", ")} (${known.why})`));
      }
      return true;
    },
    named: () => [...new Set([...offered.values()].flatMap(({ ids, box }) => (box.checked ? ids : [])))],
  };
}
