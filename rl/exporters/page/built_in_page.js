// The exported page of a built-in game. The rules are here, and the search is in a worker.

import { builtInRules } from "../player/built_in.js";
import { ABOUT } from "./about.js";
import { playOpenGame } from "./open_game.js";
import { startWorker } from "./questions.js";
import { showProblem, showTable } from "./state_of_page.js";

const rules = builtInRules(ABOUT.rules);
const askWorker = startWorker(showProblem);

/** As the server would describe it. Moves count from 1 there, and from 0 in the rules. */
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

playOpenGame(ABOUT, (name, question, then) => {
  if (name === "position") then(positionAfter(question.moves));
  else askWorker(name, question, then);
});
showTable();
