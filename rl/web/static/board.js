// The kinds of board, and the choice between them. Nothing here asks a server anything.
//
// A kind of board is a function (root, about, hand) that fills `root` and gives draw({position, thought, exact, open}).
// `open` says whether the person may move. It tells `fitBoard` its shape, and marks what can be pressed for a move with
// data-move or data-moves. Through `hand` it acts:
//
//   play(move)     the person has made that move
//   offer(moves)   these moves need a button, since the board has no place for them
//   say(text)      why a click did nothing, or "" once that is past

import { drawnBoard } from "./drawn_board.js";
import { gridBoard } from "./grid_board.js";
import { textBoard } from "./text_board.js";

export function makeBoard(root, about, { play, offer = () => {}, say = () => {} }) {
  return kindOfBoard(about.board)(root, about, { play, offer, say });
}

function kindOfBoard(board) {
  if (!board) return textBoard;
  return board.drawn ? drawnBoard : gridBoard;
}

/** Lights the places of one move within `root`, or of none. */
export function light(root, move) {
  for (const place of root.querySelectorAll("[data-move], [data-moves]")) {
    const moves = (place.dataset.move ?? place.dataset.moves).split(" ");
    place.classList.toggle("lit", moves.includes(`${move}`));
  }
}
