// Talks to the server, as the actor and with the token that the person gave.

/** A Refusal is an answer other than 200. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {Failure} failure
   */
  constructor(status, failure) {
    super(failure.detail || failure.error);
    this.status = status;
    this.reason = failure.reason;
    this.hint = failure.hint ?? "";
    /** All of the answer, which may say more than that it failed. */
    this.answer = failure;
  }
}

/** @param {unknown} error */
export const lacksToken = (error) => error instanceof Refusal && error.status === 401;

let onLockedOut = () => {};

/** @param {() => void} listener is told of each change that is refused for want of the right token */
export function whenLockedOut(listener) {
  onLockedOut = listener;
}

/**
 * A setting outlives the page where the browser allows storage.
 * @param {() => Storage} storage
 * @param {string} key
 */
function setting(storage, key) {
  let value = "";
  try {
    value = storage().getItem(key) ?? "";
  } catch {
    // Storage is blocked.
  }
  return {
    get: () => value,
    /** @param {string} next */
    set(next) {
      value = next;
      try {
        storage().setItem(key, next);
      } catch {
        // Storage is blocked or full.
      }
    },
  };
}

/** The actor that the person chose. Empty means the server's own. */
export const chosenActor = setting(() => localStorage, "pull-work.v1.actor");
export const token = setting(() => sessionStorage, "pull-work.v1.token");

/**
 * @typedef {object} Call
 * @property {string} [method]
 * @property {object} [body] sent as JSON
 * @property {string} [actor]
 * @property {string} [ifMatch]
 * @property {AbortSignal} [signal]
 */

/**
 * @param {string} url
 * @param {Call} [call]
 */
export async function send(url, { method, body, actor = chosenActor.get(), ifMatch, signal = AbortSignal.timeout(60_000) } = {}) {
  const headers = new Headers();
  if (actor) headers.set("X-Actor", asBytes(actor));
  const bearer = token.get();
  if (bearer) headers.set("Authorization", asBytes("Bearer " + bearer));
  if (ifMatch !== undefined) headers.set("If-Match", `"${ifMatch}"`);
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(url, { method, headers, signal, cache: "no-store", body: JSON.stringify(body) });
  if (response.status === 401) {
    // The server has done nothing, so a token that was entered meanwhile can be tried.
    if (bearer !== token.get()) return send(url, { method, body, actor, ifMatch, signal });
    if (method) onLockedOut();
  }
  if (!response.ok) {
    throw new Refusal(response.status, await response.json().catch(() => ({ error: `the server answered ${response.status}` })));
  }
  return response;
}

/**
 * A header is bytes, and the server reads them as UTF-8.
 * @param {string} text
 */
function asBytes(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/**
 * @template {keyof Reads} Route
 * @param {Route} route below /api/work
 * @param {URLSearchParams | Record<string, string>} query
 * @param {Call} [call]
 * @returns {Promise<Reads[Route]>}
 */
export const get = async (route, query, call) => (await send(`api/work/${route}?${new URLSearchParams(query)}`, call)).json();

/**
 * @template {keyof Writes} Route
 * @param {Route} route below /api/work
 * @param {Writes[Route]["body"]} body
 * @param {Call} call
 * @returns {Promise<Writes[Route]["answer"]>}
 */
export const post = async (route, body, call) => (await send("api/work/" + route, { method: "POST", body, ...call })).json();

/**
 * @param {string} actor
 * @param {Card} card
 */
export const deleteClaim = (actor, card) => send("api/kiwi/claim", { method: "DELETE", actor, body: { path: card.path } });
