// Starts the page, and draws it whenever the store changes.

import { chosenActor, lacksToken, token } from "./api.js";
import { endOutage, explain } from "./ask.js";
import { startClicks } from "./clicks.js";
import { startClock } from "./clock.js";
import { drawColumns } from "./columns.js";
import { byID, el, sentence, show, withCode } from "./dom.js";
import { isDragging, startDrag } from "./drag.js";
import { addTask } from "./editor.js";
import { drawFilters, startFilters } from "./filters.js";
import { drawGlance } from "./glance.js";
import { actor, askActor } from "./identity.js";
import { showShortcuts, startKeys } from "./keys.js";
import { startLive } from "./live.js";
import { countNeeds } from "./needs.js";
import { startRemote } from "./remote.js";
import { drawSheet, startSheet } from "./sheet.js";
import { onChange, refresh, store } from "./store.js";
import { askToken, startToken } from "./token.js";
import { drawUnseen } from "./unseen.js";
import { drawViews } from "./views.js";

function draw() {
  const { board, failure } = store;
  if (board) {
    const needs = countNeeds(board);
    document.title = `${needs ? `(${needs}) ` : ""}${board.name} · board`;
    byID("name").textContent = board.name;
    byID("target").textContent = board.target_ref;
    byID("target").hidden = !board.target_ref;
    if (!isDragging()) {
      drawGlance(board);
      drawUnseen(board);
      drawColumns(board);
    }
  }
  byID("identity").textContent = actor() || chosenActor.get() || "Who are you?";
  byID("add").hidden = !board;
  drawFailure(failure);
  drawFilters();
  drawViews();
  drawSheet();
}

/** @param {Error | undefined} failure */
function drawFailure(failure) {
  const banner = byID("failure");
  banner.hidden = !failure;
  if (!failure) return endOutage();
  const { message, hint } = explain(failure);
  const needsToken = lacksToken(failure);
  show(banner, [message, hint, !token.get()], () => [
    el("strong", {}, needsToken ? (token.get() ? "The server refuses this token" : "This board needs a token") : sentence(message)),
    needsToken ? el("button", { click: askToken }, "Enter the token") : el("span", {}, ...withCode(sentence(hint))),
    store.board && el("span", {}, "What you see may be out of date."),
  ]);
}

byID("identity").addEventListener("click", askActor);
byID("add").addEventListener("click", addTask);
byID("help").addEventListener("click", showShortcuts);
onChange(draw);
startFilters();
startSheet();
startDrag();
startClicks();
startKeys();
startClock(refresh);
startLive();
startRemote();
startToken();
void refresh();
