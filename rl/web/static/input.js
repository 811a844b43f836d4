// Keeping clicks and keys from doing what the person did not mean.

import { element } from "./elements.js";

const DOUBLE_CLICK_MS = 450;

/** A click on a board counts only if it was aimed at the position that `shown()` gives. */
export function guardBoard(root, shown) {
  let aimedAt;
  root.addEventListener("pointerdown", () => (aimedAt = shown()));
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  const onClick = (event) => {
    if (!event.detail) return; // made by a key
    if (aimedAt !== shown()) event.stopPropagation();
    else if (event.target.closest('[aria-disabled="false"]')) shield(event);
  };
  root.addEventListener("click", onClick, { capture: true });
}

/** Covers the place of a click for a moment. A reply can come between the two halves of a double click. */
function shield({ clientX, clientY }) {
  const cover = element("div", "shield");
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  cover.onmousedown = (event) => event.preventDefault(); // which would take the focus from the board
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_CLICK_MS);
}

/** A double click on a button is one press. Only the stepper's are meant to be pressed so quickly. */
export function guardButtons() {
  const onClick = (event) => {
    const isRepeat = event.detail > 1 && event.target.closest("button, tr");
    if (isRepeat && !event.target.closest("#board, #moves, #stepper")) event.stopPropagation();
  };
  addEventListener("click", onClick, { capture: true });
}

/** A closed selector would change at every arrow or digit. Arrows open its list instead, and Enter chooses. */
export function guardSelector(select) {
  select.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^(\S|Home|End|Page.+|ArrowLeft|ArrowRight)$/.test(event.key)) event.preventDefault();
    if (/^Arrow(Up|Down)$/.test(event.key) && select.showPicker) {
      event.preventDefault();
      select.showPicker();
    }
  });
}

/** Calls `action` with each key that is meant for the game, and not for a control that has the focus. */
export function onGameKey(action) {
  addEventListener("keydown", (event) => {
    const elsewhere = event.target.matches("select, input, #inside *");
    if (!(event.ctrlKey || event.metaKey || event.altKey || event.repeat || elsewhere)) action(event.key);
  });
}

/** Calls `action` with the move of the row that is pointed at, touched or focused, and with nothing when none is. */
export function onRow(table, action) {
  const point = ({ target }) => action(Number(target.closest("[data-move]")?.dataset.move) || undefined);
  table.addEventListener("pointerover", point);
  table.addEventListener("focusin", point);
  table.addEventListener("focusout", () => {
    if (!table.matches(":hover")) action();
  });
  table.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") action();
  });
}

/** A click anywhere on a row presses its button, which alone is a small target for a finger. */
export function widenButtons(table) {
  table.addEventListener("click", ({ target }) => {
    if (!target.closest("button")) target.closest("tr")?.querySelector("button")?.click();
  });
}
