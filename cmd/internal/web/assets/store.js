// What the page shows: the view that the address names, and the server's answer to it.

import { get } from "./api.js";
import { setServerTime } from "./clock.js";

export const FILTERS = ["q", "priority", "label", "milestone", "stuck"];
export const CARDS_AT_A_TIME = 40;
export const LANDED_AT_A_TIME = 50;

export const store = {
  /** The filters, the open card as `item` with its `tab`, and the night as `view` with its `since`. */
  view: new URLSearchParams(location.search),
  /** @type {Map<ColumnID, number>} how many cards to show, where more were asked for */
  limits: new Map(),
  /** @type {Kanban | undefined} */
  board: undefined,
  /** @type {Error | undefined} why the board is missing or out of date */
  failure: undefined,
  /** @type {Sheet | Error | undefined} */
  sheet: undefined,
  /** @type {Set<string>} the items whose landing this page has asked for and awaits, and "" for all */
  landing: new Set(),
  /** @type {Night | undefined} */
  night: undefined,
  /** @type {Error | undefined} why the night is missing or out of date */
  nightFailure: undefined,
  landedLimit: LANDED_AT_A_TIME,
};

export const isNight = () => store.view.get("view") === "night";

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export function notify() {
  for (const listener of listeners) listener();
}

/** @param {Record<string, string>} changes an empty value removes its key */
export function setView(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) store.view.set(key, value);
    else store.view.delete(key);
  }
  const address = store.view.size ? "?" + store.view : location.pathname;
  if ("item" in changes) {
    store.sheet = undefined;
    history.pushState(null, "", address);
  } else if ("view" in changes) {
    history.pushState(null, "", address);
  } else {
    if (FILTERS.some((key) => key in changes)) store.limits.clear();
    history.replaceState(null, "", address);
  }
  notify();
  void refresh();
}

/**
 * @param {string} item
 * @param {Tab} [tab]
 */
export const openCard = (item, tab = "") => setView({ item, tab });

addEventListener("popstate", () => {
  store.view = new URLSearchParams(location.search);
  store.sheet = undefined;
  notify();
  void refresh();
});

/**
 * Has one load run at a time. All who ask meanwhile share the next, so answers
 * never arrive out of order and a burst of events costs two.
 * @param {() => Promise<void>} task
 */
function oneAtATime(task) {
  let running = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  let waiting;
  const start = () => {
    waiting = undefined;
    return (running = task());
  };
  return () => (waiting ??= running.then(start, start));
}

/** Reloads the view. */
export const refresh = oneAtATime(load);
const refreshNight = oneAtATime(loadNight);

async function load() {
  // GitHub is asked by remote.js, so that a load neither waits for it nor fails with it.
  const query = new URLSearchParams({ limit: String(CARDS_AT_A_TIME), as_fetched: "true" });
  for (const key of FILTERS) {
    const value = store.view.get(key);
    if (value) query.set(key, value);
  }
  for (const [column, limit] of store.limits) query.append("column_limit", `${column}:${limit}`);

  const item = store.view.get("item");
  const [board, sheet] = await Promise.all([get("board", query).catch(asError), item ? get("card", { item }).catch(asError) : undefined]);
  if (board instanceof Error) {
    store.failure = board;
  } else {
    setServerTime(board.now);
    store.board = board;
    store.failure = undefined;
    // A filter for a kind of trouble ends with the last of that kind.
    const only = query.get("stuck");
    const remains = [...board.stuck, ...board.needs_you].some(({ kind }) => only === "any" || only === kind);
    if (only && !remains && only === store.view.get("stuck")) return setView({ stuck: "" });
  }
  // While the server is away, an open card stays as it was.
  if (item === store.view.get("item") && !(store.failure && store.sheet)) store.sheet = sheet;
  notify();
  void refreshNight();
}

/** @type {number | undefined} how many items the board counted as landed when the night was last read */
let landedThen;

/** Behind the board, the night only gives a count, so there it is read only when more has landed. */
async function loadNight() {
  const landed = store.board?.landing.landed;
  if (store.failure || (!isNight() && landed === landedThen)) return;
  const query = { since: store.view.get("since") ?? "", limit: String(store.landedLimit), as_fetched: "true" };
  // The night is the same for everybody, and requests with no actor share one reading.
  const night = await get("night", query, { actor: "" }).catch(asError);
  if (night instanceof Error) {
    store.nightFailure = night;
  } else {
    store.night = night;
    store.nightFailure = undefined;
    landedThen = landed;
  }
  notify();
}

/** @param {unknown} thrown */
export function asError(thrown) {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
