// Asks for the token of a server that wants one, above whatever else is open.

import { get, lacksToken, Refusal, token, whenLockedOut } from "./api.js";
import { fillIn } from "./ask.js";
import { el } from "./dom.js";
import { reconnect } from "./live.js";
import { onChange, refresh, store } from "./store.js";

// The prompt takes the keyboard, so it waits until nobody is in the middle of a sentence.
const PAUSE_IN_TYPING = 2000;

let typedAt = -Infinity;
let pause = 0;
let asking = false;
/** Set once the prompt has come by itself, until the board loads again. */
let offered = false;

/** Call it after the page's drawing is set up, so that the prompt opens above the card. */
export function startToken() {
  document.addEventListener("input", () => (typedAt = performance.now()));
  onChange(offerIfLocked);
  whenLockedOut(askToken);
}

function offerIfLocked() {
  clearTimeout(pause);
  if (!store.failure) offered = false;
  if (offered || !lacksToken(store.failure)) return;
  const wait = typedAt + PAUSE_IN_TYPING - performance.now();
  if (wait > 0) pause = setTimeout(offerIfLocked, wait);
  else void askToken();
}

export async function askToken() {
  if (asking) return;
  asking = true;
  offered = true;
  const focused = document.activeElement;
  const input = el("input", { type: "password", required: true, autocomplete: "off" });
  const why = token.get() ? "The server no longer takes this tab's token." : "This server was started with a bearer token.";
  const content = [el("p", {}, why + " What you enter is kept for this tab only."), el("label", {}, "Token", input)];
  await fillIn({ key: "token", title: "Enter the token", accept: "Connect" }, content, () => connect(input.value.trim()));
  asking = false;
  // Chromium gives a field its focus back, but not its caret, so that typing would go nowhere.
  if (focused instanceof HTMLElement && focused === document.activeElement) {
    focused.blur();
    focused.focus();
  }
}

/** @param {string} entered */
async function connect(entered) {
  token.set(entered);
  await get("board", { limit: "1", as_fetched: "true" }).catch((error) => {
    if (lacksToken(error)) throw new Refusal(401, { error: "that is not this server's token" });
  });
  reconnect();
  await refresh();
}
