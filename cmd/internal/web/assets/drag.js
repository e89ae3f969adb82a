// Moves a card by dragging it to another column.

import { move } from "./actions.js";
import { inTurn } from "./attempt.js";
import { cardAt, columnAt } from "./columns.js";
import { byID } from "./dom.js";
import { notify } from "./store.js";

/** @type {Card | undefined} */
let dragged;

/** The columns hold still during a drag, or its card could vanish from under it. */
export const isDragging = () => dragged !== undefined;

export function startDrag() {
  const root = byID("columns");

  /** @param {EventTarget | null} target */
  const destination = (target) => {
    const column = columnAt(target);
    return dragged && column?.accepts && column.id !== dragged.column ? column : undefined;
  };
  /** @param {Column} [column] */
  const highlight = (column) => {
    for (const section of root.children) section.classList.toggle("target", section.getAttribute("data-column") === column?.id);
  };
  const end = () => {
    dragged = undefined;
    highlight();
    document.body.classList.remove("dragging");
    root.querySelector(".dragged")?.classList.remove("dragged");
    notify();
  };

  root.addEventListener("dragstart", (event) => {
    dragged = cardAt(event.target);
    if (!dragged || !event.dataTransfer) return;
    document.body.classList.add("dragging");
    event.dataTransfer.effectAllowed = "move";
    event.dataTransfer.setData("text/plain", dragged.id);
    /** @type {Element} */ (event.target).classList.add("dragged");
  });
  for (const name of ["dragenter", "dragover"]) {
    document.addEventListener(name, (event) => {
      const column = destination(event.target);
      highlight(column);
      if (column) event.preventDefault();
    });
  }
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    const column = destination(event.target);
    if (dragged && column) void inTurn(move.bind(null, dragged, column));
    end();
  });
  root.addEventListener("dragend", end);
}
