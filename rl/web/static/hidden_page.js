// The page of a game with something hidden. The game lives on the server, and this has only the id of its deal.
//
// Whatever the person does is sent there, and the answer is all that is drawn: one person's sight, or a curtain.

import { light } from "./board.js";
import { drawControls, keepAddress, listenToControls } from "./controls.js";
import { byId } from "./elements.js";
import { onRow, widenButtons } from "./input.js";
import { readDealLink, writeDealLink } from "./link.js";
import { notify } from "./notice.js";
import { ask } from "./server.js";
import { drawMix, drawSteps } from "./sight_panels.js";
import { makeTable } from "./table.js";

let about;
let table;
let settings; // {side, level, checkpoint, help}
let answer; // the server's last: {deal, side, changes, undos}, and either {sight, can_undo} or {curtain}
let queue = Promise.resolve();
let unanswered = 0;

export async function openHiddenPage(given) {
  about = given;
  table = makeTable(about, { play, undo, restart: deal, setSide: deal, setLevel: (level) => change({ level }) });
  listenToControls(about, { change, link, showLatest: () => look({ at: undefined }) });
  onRow(byId("mix"), (move) => light(byId("stage"), move));
  widenButtons(byId("seen"));
  onhashchange = ({ newURL }) => openLink(new URL(newURL).hash);
  settings = readDealLink(about, "").settings;
  await openLink(location.hash);
}

const link = () => writeDealLink(about, answer?.deal, settings);

async function openLink(hash) {
  let linked;
  try {
    linked = readDealLink(about, hash);
    if (linked.deal) answer = await ask("look", { deal: linked.deal, checkpoint: linked.settings.checkpoint });
  } catch (error) {
    const isInPlay = Boolean(answer);
    await (isInPlay ? look() : deal());
    if (!isInPlay) keepAddress(hash); // until the person acts, since it may be the only record of a game
    const sequel = isInPlay ? "Your game is as it was." : "This is a new game.";
    notify("problem", { text: `That link cannot be opened: ${error.message}. ${sequel}` });
    return;
  }
  settings = linked.settings;
  await (linked.deal ? look() : deal());
}

// What the person does

/** People keep their seats for a whole game, so other seats mean a new deal. */
function deal(side = settings.side) {
  return send("deal", () => ({ side, level: settings.level }));
}

function play(move) {
  if (!unanswered) send("move", () => ({ deal: answer.deal, changes: answer.changes, move, level: settings.level }));
}

function undo() {
  if (!unanswered) send("undo", () => ({ deal: answer.deal, changes: answer.changes, seat: answer.sight.seat }));
}

function look(fields = {}) {
  return send("look", () => ({ deal: answer.deal, seat: answer.sight?.seat, at: answer.sight?.at, ...fields }));
}

function change(fields) {
  settings = { ...settings, ...fields };
  if (answer) look();
}

/** One question at a time, each made from the answer before it. */
function send(path, question) {
  notify("problem");
  byId("link-field").hidden = true;
  setUnanswered(unanswered + 1);
  queue = queue.then(async () => {
    try {
      answer = await ask(path, { ...question(), checkpoint: settings.checkpoint });
      settings.side = answer.side;
      if (unanswered === 1) draw();
    } catch (error) {
      notify("problem", { text: `That did not work: ${error.message}.`, remedy: ["Start a new game", () => deal()] });
    }
    setUnanswered(unanswered - 1);
  });
  return queue;
}

function setUnanswered(count) {
  unanswered = count;
  document.querySelector("main").dataset.waiting = count > 0;
}

// Drawing

function draw() {
  const { sight, curtain, undos } = answer;
  const ownMoves = sight?.steps.filter(({ move }) => move).length;
  drawControls(about, settings, sight?.at < ownMoves);
  keepAddress(link());
  if (curtain) {
    table.cover(settings, curtain[0], () => look({ seat: curtain[0] }));
    return;
  }
  const options = Object.entries(sight.mix).map(([move, prior]) => ({ move: Number(move), prior }));
  const thought = settings.help ? { options } : undefined;
  table.drawSight({ ...settings, undos }, sight, answer.can_undo && sight.at === ownMoves, { thought });
  light(byId("stage"));
  drawMix(sight, options);
  drawSteps(about, settings, sight, (at) => look({ at: at === answer.sight.at ? undefined : at }));
}
