// The worker of a page for a user's class. It holds the rules, in Pyodide, as well as the network and the search.

import { makeGame } from "../player/game.js";
import { MODEL } from "../player/model.js";
import { sharedNetwork } from "../player/think.js";
import { answerWith, nextMove } from "./answering.js";
import { PYTHON } from "./python.js";
import { rootAfter, rulesForSearch, startRules } from "./python_rules.js";
import { startPyodide } from "./start_pyodide.js";

let callRules;
let classGame;

answerWith({
  async start(runtime) {
    callRules = startRules(await startPyodide(runtime), PYTHON);
    callRules("check", PYTHON.games);
    classGame = makeGame(rulesForSearch(callRules), MODEL.game);
    sharedNetwork();
  },
  position: ({ moves }) => callRules("position", moves),
  sight: ({ moves, seat }) => callRules("sight", moves, seat),
  next,
  playOn,
});

function next(question) {
  return nextMove(classGame, rootAfter(callRules, question.moves), question);
}

/** Chance and the network move until it is the turn of one of the `people`. Gives {moves, movers, stopped}. */
function playOn({ moves: given, people, level, seed }) {
  const moves = [...given];
  for (;;) {
    const { movers, stopped } = callRules("movers", moves);
    if (stopped || people.includes(movers.at(-1))) return { moves, movers, stopped };
    moves.push(next({ moves, level, seed }));
  }
}
