// Builds elements from text, so that nothing a page says is ever parsed as markup.

/** @typedef {Node | string | false | 0 | null | undefined} Child */
/** @typedef {Record<string, string | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * A function among the attributes listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
export function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** @param {string} id one that index.html has */
export function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills parent anew unless it already shows that data. Focus returns to the
 * element with the same data-key, so a live update never loses the reader's place.
 * @param {HTMLElement} parent
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function show(parent, data, build) {
  const signature = JSON.stringify(data);
  if (shown.get(parent) === signature) return;
  shown.set(parent, signature);
  keepingFocus(parent, () => parent.replaceChildren(...present(build())));
}

/** A list whose rows are built anew only when their own data changes, so that what is open in one stays open. */
export function keptList() {
  const element = el("div");
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  return {
    element,
    /**
     * @template T
     * @param {T[]} entries
     * @param {(entry: T) => HTMLElement} build
     */
    draw(entries, build) {
      const earlier = rows;
      rows = new Map();
      for (const entry of entries) {
        const signature = JSON.stringify(entry);
        rows.set(signature, earlier.get(signature) ?? build(entry));
      }
      show(element, [...rows.keys()], () => [...rows.values()]);
    },
  };
}

/**
 * What is below a summary is built when it is first opened, so that nothing is fetched in vain.
 * @param {HTMLElement} summary
 * @param {() => Child[]} build
 */
export function unfolding(summary, build) {
  const toggle = () => {
    if (details.children.length === 1) details.append(el("div", { class: "unfolded" }, ...build()));
  };
  const details = el("details", { toggle }, summary);
  return details;
}

/**
 * Whether a click on a link asks the browser for another tab or window.
 * @param {Event} event
 */
export const wantsNewTab = (event) => event instanceof MouseEvent && (event.ctrlKey || event.metaKey || event.shiftKey);

/**
 * @param {HTMLElement} parent
 * @param {() => void} change
 */
export function keepingFocus(parent, change) {
  const before = document.activeElement;
  const key = parent.contains(before) && before?.getAttribute("data-key");
  change();
  if (key && document.activeElement !== before) byKey(parent, key)?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} parent
 * @param {string} key
 * @returns {HTMLElement | null}
 */
export function byKey(parent, key) {
  return parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
}

/**
 * Shows the commands that the server's messages put between backticks as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));
}

/**
 * A command for a terminal, with a button that copies it. Only a secure origin has a clipboard.
 * @param {string} line
 */
export function command(line) {
  const click = async () => {
    await navigator.clipboard.writeText(line);
    button.textContent = "Copied";
  };
  const button = el("button", { class: "small", "data-key": "copy", click }, "Copy");
  return el("div", { class: "command" }, el("code", {}, line), isSecureContext && button);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export function sentence(text) {
  return /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
}

/** @param {string} text */
export const fullSentence = (text) => sentence(text) + (/[.?!…]$/.test(text) ? "" : ".");
