// The only place where markup is parsed: pages that the server has rendered, with
// their raw HTML already turned into text.

import { el } from "./dom.js";
import { itemLink } from "./itemlink.js";

const rules = { createHTML: (/** @type {string} */ html) => html };
const policy = globalThis.trustedTypes?.createPolicy("rendered-page", rules) ?? rules;

/**
 * @param {string} html
 * @param {string} path of the page, which its relative links start from
 */
export function prose(html, path) {
  // Nothing in a template loads. The content security policy forbids style attributes.
  const template = el("template");
  template.innerHTML = policy.createHTML(html.replace(/<(t[hd]) style="text-align:(\w+)">/g, '<$1 align="$2">'));
  const page = template.content;
  for (const image of page.querySelectorAll("img")) {
    const label = `[image: ${image.alt || image.getAttribute("src")}]`;
    image.replaceWith(image.closest("a") ? label : el("a", { href: image.getAttribute("src") ?? "" }, label));
  }
  for (const link of page.querySelectorAll("a")) link.replaceWith(relink(link, path));
  linkNames(page);
  for (const box of page.querySelectorAll("input")) box.setAttribute("aria-label", box.checked ? "Done" : "Not done");
  for (const block of page.querySelectorAll("pre, table")) block.setAttribute("tabindex", "0");
  return el("div", { class: "prose", dir: "auto" }, page);
}

/**
 * Turns each [[name]] or [[name|label]] that is not in code into a link to that item.
 * @param {DocumentFragment} page
 */
function linkNames(page) {
  const texts = [...page.querySelectorAll(":not(a, a *, code, pre)")].flatMap((element) => [...element.childNodes]);
  for (const text of texts) {
    if (!(text instanceof Text) || !text.data.includes("[[")) continue;
    const parts = text.data.split(/\[\[([^[\]\n]+)\]\]/).map((part, at) => {
      if (at % 2 === 0) return part;
      const [target, label] = part.split("|");
      const name = target.split("#")[0].trim();
      return name ? itemLink(name, {}, label || target) : `[[${part}]]`;
    });
    const joined = el("span");
    for (const part of parts) joined.append(part);
    text.replaceWith(joined);
  }
}

/**
 * @param {string} href
 * @param {import("./dom.js").Child[]} content
 */
export const webLink = (href, ...content) => el("a", { href, target: "_blank", rel: "noopener noreferrer" }, ...content);

/**
 * Keeps a link that leads to the web or to another page. The server has no other files.
 * @param {HTMLAnchorElement} link
 * @param {string} path
 */
function relink(link, path) {
  const href = link.getAttribute("href") ?? "";
  if (/^(https?:\/\/|mailto:)/i.test(href)) return webLink(href, ...link.childNodes);
  const page = pageAt(href, path);
  return page ? itemLink(page, {}, ...link.childNodes) : el("span", { title: href }, ...link.childNodes);
}

/**
 * @param {string} href
 * @param {string} from
 */
function pageAt(href, from) {
  if (!/^[^#?:]+\.md(#|$)/i.test(href)) return "";
  try {
    return decodeURIComponent(new URL(href, "file:///" + from.split("/").map(encodeURIComponent).join("/")).pathname.slice(1));
  } catch {
    return "";
  }
}
