// All that is needed to play: the line above the board, the board, the moves' buttons, what has just happened, and
// the choice of seats and level. The served page and the exported one share it. It asks a server nothing.

import { makeBoard } from "./board.js";
import { byId, element, levelOptions, refill, setText } from "./elements.js";
import { byChance, hasStopped, isPersons, personsOf, undone } from "./game.js";
import { guardBoard, guardButtons, guardSelector, onGameKey } from "./input.js";
import { moveButtons } from "./move_buttons.js";
import { makeSeats } from "./seats.js";
import { sightLines, sightStatus } from "./sight_words.js";
import { latestLines, statusText } from "./words.js";

/** The functions are called with what the person does. A move is passed on only if it may be played. */
export function makeTable(about, { play, undo, restart, setSide, setLevel }) {
  let scene; // what is drawn: {position, open, status, lines, seat, canUndo}, and any hints for the board
  let remark = ""; // about a click that did nothing

  const playIfLegal = (move) => scene?.open && scene.position.legal.includes(move) && play(move);
  const drawButtons = moveButtons(byId("moves"), about, playIfLegal);
  const drawSeats = makeSeats(about, setSide);
  const drawBoard = makeBoard(byId("board"), about, {
    play: playIfLegal,
    offer: (moves) => drawButtons(moves, scene),
    say(text) {
      remark = text;
      drawStatus(scene);
    },
  });

  function drawSettings(settings) {
    drawSeats(settings);
    // Setting a selector, even to what it holds, would disturb a person who has its list open.
    if (byId("level").value !== `${settings.level}`) byId("level").value = settings.level;
  }

  function drawStatus({ status, seat }) {
    setText(byId("status"), remark ? `${remark} ${status}` : status);
    byId("status").scrollTop = byId("status").scrollHeight; // if it is too long, its end says whose move it is
    const isPictured = !about.board?.drawn && !/\d$/.test(about.names[0]); // "X" and "Black" say what they look like
    byId("status").dataset.tint = about.players > 1 && !isPictured ? (seat ?? "") : "";
  }

  function drawScene(settings, given) {
    if (given.position !== scene?.position) remark = "";
    scene = given;
    const wasCovered = byId("lift") === document.activeElement;
    document.body.classList.remove("covered");
    if (wasCovered) byId("moves").focus({ preventScroll: true });
    drawSettings(settings);
    drawStatus(scene);
    drawBoard(scene);
    drawLines(scene.lines);
    byId("undo").setAttribute("aria-disabled", !scene.canUndo);
    setText(byId("as-text").lastElementChild, scene.position.text ?? "");
  }

  byId("level").append(...levelOptions(about));
  byId("level").onchange = ({ target }) => setLevel(Number(target.value));
  byId("undo").onclick = () => scene?.canUndo && undo();
  byId("restart").onclick = () => restart();
  byId("lately").hidden = !(about.chance || about.several || about.hidden);
  byId("as-text").hidden = !about.board?.own_clicks; // a user's text may say more than the board does
  guardSelector(byId("level"));
  guardButtons();
  for (const id of ["table", "moves"]) guardBoard(byId(id), () => scene?.position);
  onGameKey((key) => {
    if (key.toLowerCase() === "u") byId("undo").click();
    if (/^\d$/.test(key) && scene) playIfLegal(moveOfDigit(about, key, scene.position.labels));
  });

  return {
    drawSettings,

    /** A game with all in sight, at the `position` that it shows. `hints` are {thought, exact}. */
    draw(game, position, hints = {}) {
      const seat = hasStopped(position) ? undefined : position.turns.at(-1);
      drawScene(game, {
        ...hints,
        position,
        seat,
        persons: personsOf(about, game),
        open: seat !== undefined && !byChance(position) && isPersons(game, seat),
        status: statusText(about, game, position),
        lines: latestLines(about, game, position),
        canUndo: Boolean(undone(game, position)),
      });
    },

    /** One person's `sight` of a game with something hidden. `settings` are {side, level, undos}. */
    drawSight(settings, sight, canUndo, hints = {}) {
      const isLatest = sight.at === sight.steps.filter(({ move }) => move).length;
      drawScene(settings, {
        ...hints,
        position: sight,
        seat: sight.seat,
        open: isLatest && sight.legal.length > 0,
        status: sightStatus(about, settings, sight),
        lines: sightLines(about, settings, sight),
        canUndo,
      });
    },

    /** Hides the table until the person at `seat` has the screen, and calls `lift` by pressing a button. */
    cover(settings, seat, lift) {
      scene = undefined;
      remark = "";
      document.body.classList.add("covered");
      drawSettings(settings);
      drawStatus({ status: `Pass the screen to ${about.names[seat]}.`, seat });
      setText(byId("lift"), `I am ${about.names[seat]}: show my view`);
      byId("undo").setAttribute("aria-disabled", true);
      byId("lift").onclick = () => lift();
      byId("lift").focus({ preventScroll: true });
    },
  };
}

/** A line is {text, seat}. The newest are last, and are the ones kept in view. */
function drawLines(lines) {
  const lately = byId("lately");
  const before = lately.textContent;
  const paragraphs = lines.map(({ text, seat }) => {
    const paragraph = element("p", "", text);
    paragraph.dataset.tint = seat ?? "";
    return paragraph;
  });
  refill(lately, paragraphs);
  if (lately.textContent !== before) lately.scrollTop = lately.scrollHeight;
}

/** A name wins over a number, and where moves are named by numbers, no key means a move's place in the list. */
function moveOfDigit(about, digit, labels) {
  const numeric = Object.entries(labels).filter(([, label]) => /^\d+$/.test(label));
  if (numeric.every(([move, label]) => move === label)) return about.actions <= 9 ? Number(digit) : undefined;
  if (numeric.some(([, label]) => label.length > 1)) return undefined; // the digit may be the first of several
  return Number(numeric.find(([, label]) => label === digit)?.[0]);
}
