// The buttons for moves that have no place on the board.

import { element, setVariables } from "./elements.js";

const BUTTONS_IN_A_ROW = 4;
const MOST_ROWS = 3;

function rowsFor({ board, actions }) {
  if (board && !board.own_clicks) return 0;
  const buttons = board ? board.buttons || 1 : actions;
  return Math.min(Math.ceil(buttons / BUTTONS_IN_A_ROW), MOST_ROWS);
}

/** Gives draw(moves, {position, thought, open}). Their room is fixed, so that nothing moves as they change. */
export function moveButtons(root, about, play) {
  const rows = rowsFor(about);
  setVariables(root.parentElement, { rows });
  root.hidden = rows === 0;
  let shown; // the moves and labels of the buttons
  let pressed; // the last move whose button was pressed

  function makeButton(move, label) {
    const made = element("button", "", label);
    made.dataset.move = move;
    made.setAttribute("aria-label", `Move ${label}`);
    made.onclick = () => {
      pressed = move;
      play(move);
    };
    return made;
  }

  return (moves, { position, thought, open }) => {
    const hadFocus = root.contains(document.activeElement);
    const wanted = JSON.stringify(moves.map((move) => [move, position.labels[move]]));
    if (shown !== wanted) {
      root.replaceChildren(...moves.map((move) => makeButton(move, position.labels[move])));
      // While chance or the network moves, the focus waits on the room itself.
      if (hadFocus) root.focus({ preventScroll: true });
    }
    shown = wanted;
    for (const button of root.children) {
      const option = thought?.options.find(({ move }) => `${move}` === button.dataset.move);
      button.setAttribute("aria-disabled", !open);
      setVariables(button, { share: option?.prior ?? 0 });
    }
    if (open && document.activeElement === root) {
      (root.querySelector(`[data-move="${pressed}"]`) ?? root.firstChild)?.focus();
    }
  };
}
