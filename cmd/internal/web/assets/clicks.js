// One gesture presses one control. The first click of a double click may put another button, an
// open card or a question under the pointer, and the second must not land on that.

import { el } from "./dom.js";

// Not every browser counts taps as it does clicks.
const DOUBLE_TAP = { milliseconds: 500, pixels: 24 };
const HINT_SHOWN = 2000;

const hint = el("div", { class: "click-hint", popover: "manual", role: "status" });
let hintTimer = 0;
let byFinger = false;
/** @type {{control: Element, event: MouseEvent} | undefined} the last click that counted, if it pressed a control */
let pressed;

export function startClicks() {
  const first = { capture: true };
  addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"), first);
  // The press alone would move the focus, or open a list.
  addEventListener("mousedown", (event) => isSurplus(event) && event.preventDefault(), first);
  addEventListener("click", clicked, first);
  // Whoever has typed since is making a new gesture.
  addEventListener("input", () => (pressed = undefined), first);
  addEventListener("keydown", ignoreHeldKey, first);
}

/** @param {MouseEvent} event */
function clicked(event) {
  if (isSurplus(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    showHint(event);
    return;
  }
  const control = controlAt(event);
  pressed = control ? { control, event } : undefined;
}

/** @param {KeyboardEvent} event */
function ignoreHeldKey(event) {
  if (event.repeat && event.key === "Enter" && controlAt(event)) event.preventDefault();
}

/** @param {Event} event */
function controlAt({ target }) {
  if (!(target instanceof Element)) return null;
  // A click beside the open card closes it, and lays the panels' buttons bare.
  return target.id === "sheet" ? target : target.closest("button, a[href]");
}

/**
 * Whether a click only continues the gesture that pressed a control. A key's click has no count, and never does.
 * @param {MouseEvent} event
 */
function isSurplus(event) {
  if (!pressed || event.detail === 0) return false;
  const continues = byFinger ? isDoubleTap(pressed.event, event) : event.detail > 1;
  return continues && !isSameSwitch(pressed.control, controlAt(event));
}

/**
 * @param {MouseEvent} first
 * @param {MouseEvent} second
 */
function isDoubleTap(first, second) {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds && distance < DOUBLE_TAP.pixels;
}

/**
 * A switch changes only the view, so it takes every click. It may have been drawn anew since the first.
 * @param {Element} first
 * @param {Element | null} second
 */
function isSameSwitch(first, second) {
  if (!second?.matches("[aria-pressed], [aria-expanded]")) return false;
  return first.getAttribute("data-key") === second.getAttribute("data-key");
}

/**
 * Says so beside the pointer, for whoever meant both clicks. A notice would replace that of the first.
 * @param {MouseEvent} event
 */
function showHint({ clientX, clientY }) {
  const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  parent.append(hint);
  hint.textContent = "A double click counts once";
  hint.showPopover();
  hint.style.left = Math.max(0, Math.min(clientX, innerWidth - hint.offsetWidth)) + "px";
  hint.style.top = Math.max(0, clientY - 2 * hint.offsetHeight) + "px";
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => hint.remove(), HINT_SHOWN);
}
