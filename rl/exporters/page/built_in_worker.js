// The worker of a page for a built-in game.

import { builtInRules } from "../player/built_in.js";
import { makeGame } from "../player/game.js";
import { MODEL } from "../player/model.js";
import { answerWith, nextMove } from "./answering.js";

const builtInGame = makeGame(builtInRules(MODEL.board), MODEL.game);

function next(question) {
  const position = builtInGame.decisionAfter(question.moves.map((move) => move - 1));
  return nextMove(builtInGame, position, question);
}

answerWith({ next });
next({ moves: [], level: MODEL.level, seed: 0 }); // unpacks the weights and warms the code up, while the person looks
