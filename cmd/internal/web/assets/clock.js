// Counts leases down from the server's time. The browser's own date may be wrong,
// so only its monotonic timer is used.

import { el } from "./dom.js";

let serverTime = 0;
let heardAt = 0;

/** @param {string} time */
export function setServerTime(time) {
  serverTime = Date.parse(time);
  heardAt = performance.now();
}

const now = () => serverTime + performance.now() - heardAt;

/**
 * Whether the lease was live when the server last answered.
 * @param {Claim | undefined} claim
 * @returns {claim is Claim}
 */
export function isLive(claim) {
  return claim !== undefined && Date.parse(claim.expires_at) > serverTime;
}

/** @param {number} milliseconds */
export function span(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m`;
  if (minutes >= 48 * 60) return `${Math.floor(minutes / (24 * 60))}d`;
  return `${Math.floor(minutes / 60)}h` + (minutes % 60 ? ` ${minutes % 60}m` : "");
}

/** @param {string} time */
export function countdown(time) {
  const element = el("time", { class: "countdown", datetime: time, title: "Until " + new Date(time).toLocaleString() });
  update(element);
  return element;
}

/** @param {string} time */
export function elapsed(time) {
  return el("time", { class: "elapsed", datetime: time }, since(time));
}

/** @param {string} time */
const since = (time) => span(Math.max(0, now() - Date.parse(time)));

/** @param {string} time */
export function ago(time) {
  const age = now() - Date.parse(time);
  const date = new Date(time);
  const recent = age >= 0 && age < 24 * 3600_000;
  const text = recent ? date.toLocaleTimeString([], { timeStyle: "short" }) : date.toLocaleDateString([], { dateStyle: "medium" });
  return el("time", { datetime: time, title: date.toLocaleString() }, text);
}

/**
 * A time of day, with its date if that is a day or more ago.
 * @param {string} time
 */
export function moment(time) {
  const date = new Date(time);
  const recent = Math.abs(now() - date.getTime()) < 24 * 3600_000;
  const day = recent ? "" : date.toLocaleDateString([], { month: "short", day: "numeric" }) + ", ";
  return el("time", { datetime: time, title: date.toLocaleString() }, day + date.toLocaleTimeString([], { timeStyle: "short" }));
}

/**
 * @param {HTMLTimeElement} element
 * @returns {boolean} whether the lease has just run out
 */
function update(element) {
  const left = Date.parse(element.dateTime) - now();
  const text = left > 0 ? span(left) + " left" : "lapsed";
  if (text === element.textContent) return false;
  element.textContent = text;
  element.classList.toggle("soon", left < 5 * 60_000);
  return left <= 0;
}

/** @param {() => void} onLapse */
export function startClock(onLapse) {
  setInterval(() => {
    const elements = /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll("time.countdown"));
    for (const element of document.querySelectorAll("time.elapsed")) element.textContent = since(element.getAttribute("datetime") ?? "");
    if ([...elements].map(update).includes(true)) onLapse();
  }, 1000);
}
