// The page of a game with all in sight. The game lives here, in the tab; the server only answers questions about lists
// of moves.
//
// Whatever the person does changes `game` and calls update(). That draws what is known, and sets each errand to fetch
// the next thing that is missing.

import { light } from "./board.js";
import { drawControls, keepAddress, listenToControls } from "./controls.js";
import { byId } from "./elements.js";
import { cutTo, freshGame, isReviewing, undone, withMove, withSide } from "./game.js";
import { guardSelector, onRow, widenButtons } from "./input.js";
import { makeInside } from "./inside.js";
import { errand, forgetRefusals, known, learn, positionQuestion } from "./knowledge.js";
import { readLink, writeLink } from "./link.js";
import { notify } from "./notice.js";
import { drawRecord, drawStrength, drawThoughts } from "./panels.js";
import { ask } from "./server.js";
import { Situation } from "./situation.js";
import { makeTable } from "./table.js";

let about;
let table;
let inside;
let game; // see game.js
let drawn = {}; // the last position and thought to be drawn, which stay up until the next arrive
let linkIsUnopened = false; // then it stays in the address bar, since it may be the only record of a game

export async function openPage(given) {
  about = given;
  table = makeTable(about, { play, undo, restart, setSide, setLevel: (level) => change({ level }) });
  inside = makeInside(about, update);
  await openLink(location.hash);
  listen();
}

const situation = () => new Situation(about, game);
const isShown = (now) => now.position !== undefined && now.position === drawn.position;

// What to ask the server

function insideQuestion(now) {
  if (!game.help || now.networkIsToMove) return undefined;
  const thought = known(now.searchNow());
  return thought && inside.question(now.searchNow(), thought);
}

function onRefusal(error) {
  notify("problem", { text: `That did not work: ${error.message}.`, retry: () => change() });
}

const errands = [
  () => situation().positionQuestions(),
  () => situation().moveQuestions(),
  () => situation().historyQuestions(),
  () => [insideQuestion(situation())].filter(Boolean),
  () => [...situation().reviewQuestions(), ...situation().minimaxQuestions()], // in turn, since they share the solver
].map((wanted) => errand(wanted, update, onRefusal));

// Changing the game

function update() {
  for (let move = situation().dueMove(); move; move = situation().dueMove()) game = withMove(game, move);
  for (const start of errands) start();
  draw(situation());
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
  const now = situation();
  if (isShown(now) && now.personIsToMove) change(withMove(game, move));
}

function undo() {
  const before = isShown(situation()) && undone(game, drawn.position);
  if (before) change(before);
}

const restart = () => change({ ...cutTo(game, 0), seed: game.seed + 1 });

function setSide(side) {
  const now = situation();
  // While the next position is on its way, the one before it tells as much, unless a person has just moved.
  const position = now.position ?? (drawn.personIsToMove ? undefined : drawn.position);
  change(position ? withSide(game, position, side) : { side });
}

function openTree(move) {
  const now = situation();
  if (isShown(now) && !now.networkIsToMove && known(now.searchNow())) inside.open(move);
}

const review = (ply) => change({ at: ply === game.at ? game.moves.length : ply });

async function openLink(hash) {
  let linked;
  try {
    linked = await readLink(about, hash, async (text) => (await ask("read", { text })).moves);
    await learn(positionQuestion(linked.game.moves));
  } catch (error) {
    refuseLink(`That link cannot be opened: ${error.message}.`);
    return;
  }
  change(linked.game);
  if (linked.remark) notify("problem", { text: linked.remark });
}

/** A link that fails costs nothing: the game in hand goes on or, if there is none, the link stays where it is. */
function refuseLink(text) {
  if (!game) {
    game = freshGame(about);
    linkIsUnopened = true;
  }
  if (linkIsUnopened) notify("problem", { text, remedy: ["Start a new game", () => change()] });
  else notify("problem", { text: `${text} Your game is as it was.` });
  update();
}

// Drawing

function draw(now) {
  const { position, whole } = now;
  table.drawSettings(game);
  drawControls(about, game, isReviewing(game));
  drawStrength(now);
  if (!linkIsUnopened) keepAddress(writeLink(about, game));
  const freshThought = known(now.searchNow());
  const waiting = !position || !whole || now.chanceIsToMove || (now.needsThought && !freshThought);
  document.querySelector("main").dataset.waiting = waiting;
  byId("thoughts").setAttribute("aria-busy", waiting);
  if (!position || !whole) return;

  if (drawn.position !== position) {
    drawn = { position, personIsToMove: now.personIsToMove };
    light(byId("stage"));
  }
  drawn.thought = freshThought ?? drawn.thought;
  const thought = game.help ? drawn.thought : undefined;
  table.draw(game, position, { thought, exact: now.solutionAt(game.at).exact });
  // Chance is to move only for an instant, in which these panels had better keep still.
  if (!now.chanceIsToMove) {
    drawInside(now);
    drawThoughts(now, drawn.thought, openTree);
  }
  drawRecord(now, review);
}

function drawInside(now) {
  const question = insideQuestion(now);
  byId("inside").hidden = !now.playerIsToMove;
  inside.draw(question && known(question), now.position);
}

// Starting

function listen() {
  const showLatest = () => change({ at: game.moves.length });
  listenToControls(about, { change, link: () => writeLink(about, game), showLatest });
  byId("strength").onchange = ({ target }) => {
    change({ simulations: target.value === "clock" ? null : Number(target.value) });
  };
  guardSelector(byId("strength"));
  onhashchange = ({ newURL }) => openLink(new URL(newURL).hash);
  for (const id of ["options", "history"]) onRow(byId(id), (move) => light(byId("stage"), move));
  widenButtons(byId("history"));
}
