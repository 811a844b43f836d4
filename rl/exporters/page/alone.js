// The exported page. It has the served page's board and words, but the rules are here and the search is in a worker.

import { byId, setText } from "../../web/static/elements.js";
import { cutTo, freshGame, isPersons, undone, withMove, withSide } from "../../web/static/game.js";
import { makeTable } from "../../web/static/table.js";
import { builtInRules } from "../player/built_in.js";
import { ABOUT } from "./about.js";

const rules = builtInRules(ABOUT.rules);
const table = makeTable(ABOUT, {
  play: (move) => change(withMove(game, move)),
  undo: () => change(undone(game, shown)),
  restart: () => change(cutTo(game, 0)),
  setSide: (side) => change(withSide(game, shown, side)),
  setLevel: (level) => change({ level }),
});
const workerScript = new Blob([byId("worker").text], { type: "text/javascript" });
const worker = new Worker(URL.createObjectURL(workerScript));

let game; // as in game.js. Moves count from 1 there, and from 0 in the rules.
let shown; // its position
let changes = 0; // a reply to anything but the latest is dropped

/** As the server would describe it. */
function positionAfter(moves) {
  const states = [rules.initial()];
  for (const move of moves) states.push(rules.step(states.at(-1), move - 1));
  const state = states.at(-1);
  const before = states.at(-2) ?? state;
  return {
    players: states.map(rules.to_play),
    turns: states.map(rules.to_play),
    labels: {},
    played: moves.map((move) => ABOUT.labels[move - 1]),
    legal: rules.legal(state).map((action) => action + 1),
    outcome: state.outcome,
    cells: [...state.cells],
    last: [...state.cells.keys()].filter((cell) => state.cells[cell] && !before.cells[cell]),
    won: rules.winning_stones(state),
  };
}

const personIsToMove = () => shown.outcome === null && isPersons(game, shown.players.at(-1));

function change(fields) {
  game = { ...game, ...fields };
  shown = positionAfter(game.moves);
  changes += 1;
  const waiting = shown.outcome === null && !personIsToMove();
  if (waiting) worker.postMessage({ number: changes, moves: game.moves.map((move) => move - 1), level: game.level });
  document.querySelector("main").dataset.waiting = waiting;
  table.draw(game, shown);
}

worker.onmessage = ({ data: { number, move } }) => {
  if (number === changes) change(withMove(game, move + 1));
};
worker.onerror = ({ message }) => {
  setText(byId("status"), `The network cannot think here: ${message ?? "this page may not start a worker"}.`);
};

change(freshGame(ABOUT));
document.querySelector("main").hidden = false;
