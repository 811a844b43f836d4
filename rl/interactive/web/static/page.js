// The game lives here, in the tab; the server only answers questions about lists of moves.
//
// Whatever the person does changes `game` and calls update(). That draws what is known, and sets each errand to fetch
// the next thing that is missing.

import { light, makeBoard } from "./board.js";
import { byId, counted, playerNames, setText } from "./elements.js";
import { cutTo, freshGame, isPersons, isReviewing, undone, withMove } from "./game.js";
import { guardBoard, guardSelector, onGameKey, onRow, widenButtons } from "./input.js";
import { makeInside } from "./inside.js";
import { errand, forgetRefusals, known, learn, positionQuestion, searchQuestion, solution } from "./knowledge.js";
import { readLink, writeLink } from "./link.js";
import { notify } from "./notice.js";
import { ask, connect } from "./server.js";
import { drawHistory, drawMistakes, drawOptions } from "./tables.js";
import { checkpointText, maker, statusText } from "./words.js";

const STRENGTHS = [0, 10, 50, 200, 600, 2000, 10000];

const about = await connect();
const names = playerNames(about);
const drawBoard = makeBoard(byId("board"), about, play);
const inside = makeInside(about, update);

let game; // see game.js
let drawn = {}; // the last position and thought to be drawn, which stay up until the next arrive
let linkIsUnopened = false; // then it stays in the address bar, since it may be the only record of a game

const upTo = (ply) => game.moves.slice(0, ply);
const positionAt = (ply) => known(positionQuestion(upTo(ply)));
const solutionAt = (ply) => solution(upTo(ply), about.efforts);
const searchNow = () => searchQuestion(upTo(game.at), game);
const searchWhenMade = (ply) => searchQuestion(upTo(ply), game.made[ply]);
const pliesNewestFirst = () => [...game.moves.keys()].reverse();

const isOngoing = () => positionAt(game.at)?.outcome === null;
const personIsToMove = () => isOngoing() && isPersons(game, positionAt(game.at).players.at(-1));
const networkIsToMove = () => isOngoing() && !personIsToMove() && !isReviewing(game);
const needsThought = () => networkIsToMove() || (game.help && isOngoing());
const isShown = () => drawn.position !== undefined && drawn.position === positionAt(game.at);

// What to ask the server

function insideQuestion() {
  const thought = game.help && !networkIsToMove() && known(searchNow());
  return thought && inside.question(searchNow(), thought);
}

/** Minimax glances at every position before it works harder on any. */
function minimaxQuestions() {
  const plies = game.help ? [...(isOngoing() ? [game.at] : []), ...pliesNewestFirst()] : [];
  const unsolved = plies.map(solutionAt).filter(({ solving }) => solving);
  return unsolved.sort((a, b) => a.effort - b.effort).map(({ next }) => next);
}

const onRefusal = (error) => notify("problem", { text: `That did not work: ${error.message}.`, retry: () => change() });

const errands = [
  () => [game.at, game.moves.length].map((ply) => positionQuestion(upTo(ply))),
  () => (needsThought() ? [searchNow()] : []),
  () => (game.help ? pliesNewestFirst().map(searchWhenMade) : []),
  () => [insideQuestion()].filter(Boolean),
  minimaxQuestions,
].map((wanted) => errand(wanted, update, onRefusal));

// Changing the game

function update() {
  while (networkIsToMove() && known(searchNow())) game = withMove(game, known(searchNow()).move);
  errands.forEach((start) => start());
  draw();
}

/** For what the person does, which also clears the last problem and tries again. */
function change(fields = {}) {
  game = { ...game, ...fields };
  linkIsUnopened = false;
  forgetRefusals();
  notify("problem");
  byId("link-field").hidden = true;
  update();
}

function play(move) {
  if (isShown() && personIsToMove() && drawn.position.legal.includes(move)) change(withMove(game, move));
}

function undo() {
  const before = isShown() && undone(game, drawn.position.players);
  if (before) change(before);
}

function openTree(move) {
  if (isShown() && !networkIsToMove() && known(searchNow())) inside.open(move);
}

const review = (ply) => change({ at: ply === game.at ? game.moves.length : ply });

async function copyLink() {
  const field = byId("link");
  field.value = new URL(writeLink(about, game), location).href;
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  byId("link-field").hidden = false;
  setText(byId("link-note"), copied ? "Copied:" : "Copy this:");
  if (!copied) field.select();
}

/** A link that fails costs nothing: the game in hand goes on or, if there is none, the link stays where it is. */
async function openLink(hash) {
  let linked;
  try {
    linked = await readLink(about, hash, async (text) => (await ask("read", { text })).moves);
    await learn(positionQuestion(linked.game.moves));
  } catch (error) {
    const text = `That link cannot be opened: ${error.message}.`;
    if (game && !linkIsUnopened) notify("problem", { text: `${text} Your game is as it was.` });
    else notify("problem", { text, remedy: ["Start a new game", () => change()] });
    linkIsUnopened ||= !game;
    game ??= freshGame(about);
    return update();
  }
  change(linked.game);
  if (linked.remark) notify("problem", { text: linked.remark });
}

// Drawing

function drawControls() {
  const strengths = [...new Set([...STRENGTHS, about.simulations, game.simulations])].sort((a, b) => a - b);
  if (![...byId("strength").options].some(({ value }) => Number(value) === game.simulations)) {
    const name = (count) => (count ? counted(count, "simulation") : "Network alone");
    byId("strength").replaceChildren(...strengths.map((count) => new Option(name(count), count)));
  }
  // Setting a selector, even to what it holds, would disturb a person who has its list open.
  for (const [id, value] of [["side", game.side], ["strength", `${game.simulations}`]]) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  byId("checkpoint").value = about.checkpoints.indexOf(game.checkpoint);
  byId("checkpoint").setAttribute("aria-valuetext", checkpointText(about, game.checkpoint));
  setText(byId("iteration"), checkpointText(about, game.checkpoint));
  byId("latest").hidden = !isReviewing(game);
  byId("reveal").checked = game.help;
  document.body.classList.toggle("concealed", !game.help);
}

function keepAddress() {
  const link = writeLink(about, game);
  try {
    if (link !== location.hash && !linkIsUnopened) history.replaceState(null, "", link);
  } catch {
    // Safari refuses when a slider is dragged to and fro for long. The next change catches up.
  }
}

function drawThoughts(position, thought) {
  const over = position.outcome !== null, mover = names[position.players.at(-1)];
  const question = insideQuestion();
  byId("inside").hidden = over;
  inside.draw(question && known(question), position);
  if (!thought && !over) return;
  setText(byId("thoughts-title"), over ? "The game is over" : `What it thinks of ${mover}’s moves`);
  byId("analysis").hidden = over;
  byId("over").hidden = !over;
  drawOptions({ thought, ...solutionAt(game.at), labels: position.labels, played: game.moves[game.at] }, openTree);
}

function drawRecord({ played, players, outcome }) {
  const entries = game.moves.map((move, ply) => ({
    move,
    label: played[ply],
    who: maker(about, game.made[ply], players[ply]),
    thought: known(searchWhenMade(ply)),
    ...solutionAt(ply),
  }));
  drawHistory(entries, game.at, review);
  drawMistakes(entries, game.at, outcome !== null, review);
  const advice = [solutionAt(game.at), ...entries].find(({ exact }) => exact?.advice)?.exact.advice;
  byId("advice").hidden = !advice;
  setText(byId("advice"), advice ? `Minimax may say “unknown” and miss a mistake. ${advice}` : "");
}

function draw() {
  drawControls();
  keepAddress();
  const position = positionAt(game.at), whole = positionAt(game.moves.length), current = known(searchNow());
  const waiting = !position || !whole || (needsThought() && !current);
  document.querySelector("main").dataset.waiting = waiting;
  byId("thoughts").setAttribute("aria-busy", waiting);
  if (!position || !whole) return;

  const thought = current ?? (drawn.position === position ? drawn.thought : undefined);
  if (drawn.position !== position) light(byId("board"));
  drawn = { position, thought };
  setText(byId("status"), statusText(about, game, position));
  byId("undo").setAttribute("aria-disabled", !undone(game, position.players));
  drawBoard({ position, thought: game.help ? thought : undefined, ...solutionAt(game.at), open: personIsToMove() });
  drawThoughts(position, thought);
  drawRecord(whole);
}

// Starting

function introduce() {
  const name = about.board?.title || about.game, goal = about.board?.goal ? ` (${about.board.goal})` : "";
  ["first", "second"].forEach((side, player) => setText(byId("side").options[player], `${names[player]}, ${side}`));
  document.title = `${name} · Nought`;
  setText(byId("subject"), `${name}${goal} · ${about.run}`);
  byId("checkpoint").max = about.checkpoints.length - 1;
  byId("checkpoint").hidden = byId("learned").hidden = about.checkpoints.length < 2;
}

function listen() {
  byId("undo").onclick = undo;
  byId("restart").onclick = () => change(cutTo(game, 0));
  byId("copy").onclick = copyLink;
  byId("latest").onclick = () => {
    change({ at: game.moves.length });
    byId("undo").focus();
  };
  byId("reveal").onchange = ({ target }) => change({ help: target.checked });
  byId("side").onchange = ({ target }) => change({ side: target.value });
  byId("strength").onchange = ({ target }) => change({ simulations: Number(target.value) });
  byId("checkpoint").oninput = ({ target }) => change({ checkpoint: about.checkpoints[target.value] });
  onhashchange = ({ newURL }) => openLink(new URL(newURL).hash);
  guardBoard(byId("board"), () => drawn.position);
  [byId("side"), byId("strength")].forEach(guardSelector);
  for (const table of [byId("options"), byId("history")]) onRow(table, (move) => light(byId("board"), move));
  widenButtons(byId("history"));
  onGameKey((key) => {
    if (key.toLowerCase() === "u") undo();
    if (about.actions <= 9 && /^[1-9]$/.test(key)) play(Number(key));
  });
}

introduce();
await openLink(location.hash);
listen();
document.querySelector("main").hidden = false;
