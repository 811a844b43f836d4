// The game lives here, in the tab; the server only answers questions about lists of moves.
//
// Whatever the person does changes `game` and calls update(). That draws what is known, and sets each errand to fetch
// the next thing that is missing. Answers are filed under their question, so a late one cannot land in the wrong place.

import { makeBoard } from "./board.js";
import { byId, counted, playerNames, setText } from "./elements.js";
import { freshGame, readLink, writeLink } from "./link.js";
import { drawHistory, drawOptions } from "./tables.js";

const STRENGTHS = [0, 10, 50, 200, 600, 2000, 10000];
const TAB = crypto.getRandomValues(new Uint32Array(4)).join("-"); // lets the server keep this game's tree

let about, names, drawBoard;
let game; // {moves, at, side, simulations, checkpoint}, where `at` counts the moves that the board shows
let drawn = {}; // the last position and thought to be drawn, which stay up until the next arrive
let address; // the link that was last put in the address bar
let failed = false;

const positions = new Map(), verdicts = new Map(); // by moves
const thoughts = new Map(); // by moves and settings
const records = new Map(); // by moves: the thought when a move was made there, whatever the settings are now

const upTo = (ply) => game.moves.slice(0, ply);
const keyAt = (ply) => upTo(ply).join();
const thoughtKey = (ply) => `${game.checkpoint} ${game.simulations} ${keyAt(ply)}`;
const positionAt = (ply) => positions.get(keyAt(ply));
const isOngoing = (ply) => positionAt(ply)?.outcome === null;
const isPersons = (player) => game.side !== ["second", "first"][player];
const isRevealed = () => byId("reveal").checked;
const pliesNewestFirst = () => [...game.moves.keys()].reverse();

function isSolving(ply) {
  const known = verdicts.get(keyAt(ply));
  return !known || (known.effort + 1 < about.efforts && Object.values(known.verdicts).includes(null));
}

const networkIsToMove = () =>
  game.at === game.moves.length && isOngoing(game.at) && !isPersons(positionAt(game.at).players.at(-1));
const personMayMove = () => isOngoing(game.at) && isPersons(positionAt(game.at).players.at(-1));

function lastOwnMove() {
  const players = positionAt(game.moves.length)?.players ?? [];
  return players.slice(0, -1).findLastIndex(isPersons);
}

// Asking the server

async function ask(path, question) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const response = await fetch(`api/${path}`, question && post).catch(() => {
    throw new Error("the server does not answer. Is python -m rl.play --web still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Has one request out at a time, so dragging the slider skips whatever it has already passed. */
function errand(nextPly, fetchFor) {
  let busy = false;
  return () => {
    const ply = busy || failed ? undefined : nextPly();
    if (ply === undefined) return;
    busy = true;
    fetchFor(ply)
      .catch((error) => {
        failed = true;
        report(`That did not work: ${error.message}`);
      })
      .then(() => {
        busy = false;
        update();
      });
  };
}

const search = (ply, tab) =>
  ask("search", { moves: upTo(ply), simulations: game.simulations, checkpoint: game.checkpoint, tab });

async function file(map, key, answer) {
  map.set(key, await answer);
}

const errands = [
  errand(
    () => [game.at, game.moves.length].find((ply) => !positionAt(ply)),
    (ply) => file(positions, keyAt(ply), ask("position", { moves: upTo(ply) })),
  ),
  // The search runs on the person's turn even when it is hidden, so that hiding it does not change the opponent.
  errand(
    () => (isOngoing(game.at) && !thoughts.has(thoughtKey(game.at)) ? game.at : undefined),
    (ply) => file(thoughts, thoughtKey(ply), search(ply, ply === game.moves.length ? TAB : null)),
  ),
  errand(
    () => (isRevealed() ? pliesNewestFirst().find((ply) => !records.has(keyAt(ply))) : undefined),
    (ply) => file(records, keyAt(ply), thoughts.get(thoughtKey(ply)) ?? search(ply, null)),
  ),
  // Minimax glances at every position before it works harder on any.
  errand(
    () => {
      const effort = (ply) => verdicts.get(keyAt(ply))?.effort ?? -1;
      const plies = isRevealed() ? [...(isOngoing(game.at) ? [game.at] : []), ...pliesNewestFirst()] : [];
      return plies.filter(isSolving).sort((a, b) => effort(a) - effort(b))[0];
    },
    async (ply) => {
      const key = keyAt(ply), effort = (verdicts.get(key)?.effort ?? -1) + 1;
      verdicts.set(key, { ...(await ask("exact", { moves: upTo(ply), effort })), effort });
    },
  ),
];

// Changing the game

function update() {
  if (networkIsToMove() && thoughts.has(thoughtKey(game.at))) return move(thoughts.get(thoughtKey(game.at)).move);
  errands.forEach((start) => start());
  draw();
}

function move(chosen) {
  const thought = thoughts.get(thoughtKey(game.at));
  if (thought) records.set(keyAt(game.at), thought);
  Object.assign(game, { moves: [...upTo(game.at), chosen], at: game.at + 1 });
  update();
}

/** For what the person does, which also clears the last problem and tries again. */
function change(fields = {}) {
  failed = false;
  report("");
  byId("link-field").hidden = true;
  Object.assign(game, fields);
  update();
}

function play(chosen) {
  if (!personMayMove() || !positionAt(game.at).legal.includes(chosen)) return;
  change();
  move(chosen);
}

function undo() {
  const ply = lastOwnMove();
  if (ply >= 0) change({ moves: upTo(ply), at: ply });
}

function restart() {
  thoughts.clear();
  records.clear();
  change({ moves: [], at: 0 });
}

async function copyLink() {
  const field = byId("link");
  field.value = new URL(writeLink(about, game), location).href;
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  byId("link-field").hidden = false;
  setText(byId("link-note"), copied ? "Copied:" : "Copy this:");
  if (!copied) field.select();
}

async function openLink() {
  let linked = freshGame(about), problem = "";
  try {
    const read = await readLink(about, location.hash, async (text) => (await ask("read", { text })).moves);
    positions.set(read.moves.join(), await ask("position", { moves: read.moves }));
    linked = read;
  } catch (error) {
    problem = `That link cannot be opened: ${error.message}.`;
  }
  game = linked;
  address = location.hash;
  const strengths = [...new Set([...STRENGTHS, about.simulations, game.simulations])].sort((a, b) => a - b);
  byId("strength").replaceChildren(
    ...strengths.map((count) => new Option(count ? counted(count, "simulation") : "Network alone", count)),
  );
  change();
  report(problem);
}

// Drawing

function report(problem) {
  byId("problem").hidden = !problem;
  byId("retry").hidden = !failed;
  setText(byId("problem-text"), problem);
}

/** The network's last move, or all that it made in a row because the person had to pass. */
function lastTurn(players, played) {
  const moves = about.board?.passes ? played.slice(players.slice(0, -1).findLastIndex(isPersons) + 1) : played.slice(-1);
  return moves.join(" and, as you had to pass, ");
}

function statusText({ players, played, outcome }) {
  const player = players.at(-1), solo = game.side === "both";
  if (game.at < game.moves.length) {
    return `Before move ${game.at + 1}.${isPersons(player) ? " Play to go on from here." : ""}`;
  }
  const before = game.at && !isPersons(players.at(-2)) ? `It played ${lastTurn(players, played)}. ` : "";
  if (outcome === 0) return `${before}A draw.`;
  if (outcome !== null) {
    const winner = outcome > 0 ? 0 : 1;
    return before + (solo ? `${names[winner]} wins.` : isPersons(winner) ? "You win!" : "The network wins.");
  }
  const pass = about.board?.passes && players.at(-2) === player ? `${names[1 - player]} has no move, and passes. ` : "";
  if (solo) return `${pass}${names[player]} to move.`;
  return isPersons(player) ? `${before}${pass}Your move, as ${names[player]}.` : `${pass}The network is thinking…`;
}

function drawControls() {
  const text = game.checkpoint ? `iteration ${game.checkpoint} of ${about.checkpoints.at(-1)}` : "untrained";
  byId("side").value = game.side;
  byId("strength").value = game.simulations;
  byId("checkpoint").value = about.checkpoints.indexOf(game.checkpoint);
  byId("checkpoint").setAttribute("aria-valuetext", text);
  setText(byId("iteration"), text);
  byId("undo").setAttribute("aria-disabled", lastOwnMove() < 0);
  byId("latest").hidden = game.at === game.moves.length;
  document.body.classList.toggle("concealed", !isRevealed());
}

function keepAddress() {
  const link = writeLink(about, game);
  try {
    if (link !== address) history.replaceState(null, "", link);
    address = link;
  } catch {
    // Safari refuses when a slider is dragged to and fro for long. The next change catches up.
  }
}

function draw() {
  drawControls();
  keepAddress();
  const position = positionAt(game.at), whole = positionAt(game.moves.length);
  const current = thoughts.get(thoughtKey(game.at)), exact = verdicts.get(keyAt(game.at));
  const waiting = !position || (position.outcome === null && !current);
  document.querySelector("main").dataset.waiting = waiting || networkIsToMove();
  byId("thoughts").setAttribute("aria-busy", waiting);
  if (!position || !whole) return;

  const thought = current ?? (drawn.position === position ? drawn.thought : undefined);
  const over = position.outcome !== null;
  drawn = { position, thought };
  setText(byId("status"), statusText(position));
  drawBoard({ position, thought: isRevealed() ? thought : undefined, exact, open: personMayMove() });
  if (thought || over) {
    const mark = names[position.players.at(-1)];
    setText(byId("thoughts-title"), over ? "The game is over" : `What it thinks of ${mark}’s moves`);
    byId("analysis").hidden = over;
    byId("over").hidden = !over;
    drawOptions({ thought, exact, solving: isSolving(game.at), labels: position.labels, played: game.moves[game.at] });
  }
  const entries = game.moves.map((move, ply) => ({
    move,
    label: whole.played[ply],
    who: game.side === "both" ? names[whole.players[ply]] : isPersons(whole.players[ply]) ? "You" : "Network",
    thought: records.get(keyAt(ply)),
    exact: verdicts.get(keyAt(ply)),
    solving: isSolving(ply),
  }));
  drawHistory(entries, game.at, (ply) => change({ at: ply === game.at ? game.moves.length : ply }));
}

// Starting

function listen() {
  byId("undo").onclick = undo;
  byId("restart").onclick = restart;
  byId("copy").onclick = copyLink;
  byId("retry").onclick = () => change();
  byId("latest").onclick = () => {
    change({ at: game.moves.length });
    byId("undo").focus();
  };
  byId("reveal").onchange = () => change();
  byId("side").onchange = ({ target }) => change({ side: target.value });
  byId("strength").onchange = ({ target }) => change({ simulations: Number(target.value) });
  byId("checkpoint").oninput = ({ target }) => change({ checkpoint: about.checkpoints[target.value] });
  onhashchange = openLink;
  onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("select, #link")) return;
    if (event.key.toLowerCase() === "u") undo();
    if (about.actions <= 9 && /^[1-9]$/.test(event.key)) play(Number(event.key));
  };
}

try {
  about = await ask("about");
  names = playerNames(about);
  const name = about.board?.title || about.game, goal = about.board?.goal ? ` (${about.board.goal})` : "";
  ["first", "second"].forEach((side, player) => setText(byId("side").options[player], `${names[player]}, ${side}`));
  document.title = `${name} · Nought`;
  setText(byId("subject"), `${name}${goal} · ${about.run}`);
  Object.assign(byId("checkpoint"), { max: about.checkpoints.length - 1, disabled: about.checkpoints.length < 2 });
  drawBoard = makeBoard(byId("board"), about, play);
  await openLink();
  listen();
  document.querySelector("main").hidden = false;
} catch (error) {
  report(`The page could not start: ${error.message}`);
}
