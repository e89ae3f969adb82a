// The link that opens a card.

import { el, wantsNewTab } from "./dom.js";
import { openCard } from "./store.js";

/**
 * A real link, so that a card opens in a new tab too.
 * @param {string} item
 * @param {import("./dom.js").Attributes} attributes
 * @param {import("./dom.js").Child[]} children
 */
export function itemLink(item, attributes, ...children) {
  /** @param {Event} event */
  const click = (event) => {
    if (wantsNewTab(event)) return;
    event.preventDefault();
    openCard(item);
  };
  return el("a", { href: "?" + new URLSearchParams({ item }), click, ...attributes }, ...children);
}
