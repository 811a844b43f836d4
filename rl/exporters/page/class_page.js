// The exported page of a user's class. Its worker runs the rules, and answers every question.

import { ABOUT } from "./about.js";
import { playHiddenGame } from "./hidden_game.js";
import { playOpenGame } from "./open_game.js";
import { startWorker } from "./questions.js";
import { getRuntime } from "./runtime.js";
import { showProblem, showTable } from "./state_of_page.js";

const askWorker = startWorker(showProblem);

function beginPlay() {
  const play = ABOUT.hidden ? playHiddenGame : playOpenGame;
  play(ABOUT, askWorker);
  showTable();
}

getRuntime().then(
  (runtime) => askWorker("start", runtime, beginPlay),
  (error) => showProblem(error.message),
);
