// The two views of the page, the board and the night, and the way from one to the other.

import { byID, counted, el, show, wantsNewTab } from "./dom.js";
import { drawNight } from "./night.js";
import { isNight, setView, store } from "./store.js";

export function drawViews() {
  const looks = store.night?.look_at.length ?? 0;
  const mark = looks > 0 && el("span", { class: "badge stale", title: counted(looks, "landed item") + " to look at" }, `${looks.toLocaleString()} to look at`);
  show(byID("views"), [isNight(), looks], () => [viewLink("", "Board"), viewLink("night", "The night", mark)]);
  document.body.classList.toggle("at-night", isNight());
  byID("night").hidden = !isNight();
  if (isNight()) drawNight();
}

/**
 * A real link, so that a view opens in a new tab too.
 * @param {string} view
 * @param {import("./dom.js").Child[]} content
 */
function viewLink(view, ...content) {
  /** @param {Event} event */
  const click = (event) => {
    if (wantsNewTab(event)) return;
    event.preventDefault();
    setView({ view });
  };
  const current = isNight() === (view === "night");
  return el("a", { href: view ? "?view=" + view : ".", "aria-current": current && "page", "data-key": "view" + view, click }, ...content);
}
