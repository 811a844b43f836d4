// The mistakes of a finished game, below the board: how many each player made, and a button that goes back to each.

import { button, byId, counted, refill, setText } from "./elements.js";

/** "proven", "likely" or nothing. Minimax goes on working after the review, and what it settles comes first. */
export function mistakeOf({ move, exact, reviewed }) {
  if (exact?.mistakes.includes(move)) return "proven";
  return isProvenSound(move, exact) ? undefined : reviewed?.mistake;
}

function isProvenSound(move, exact) {
  if (!exact || exact.value === null) return false;
  return exact.verdicts[move] !== null && !exact.mistakes.includes(move);
}

/** The entries are those of `drawHistory`. `goTo` is called with the ply of a mistake that is pressed. */
export function drawMistakes(entries, at, isReviewed, goTo) {
  const turns = entries.filter(({ rolled }) => !rolled);
  setText(byId("mistakes-count"), isReviewed ? mistakesText(turns) : "Reviewing the game…");
  const wrong = [...entries.entries()].filter(([, entry]) => isReviewed && mistakeOf(entry));
  const buttons = wrong.map(([ply, entry]) => mistakeButton(ply, entry, goTo));
  const list = byId("mistakes-list");
  // Without this mark the pressed button looks like its new copy, and so it is kept, with the focus.
  for (const old of list.children) old.removeAttribute("aria-current");
  refill(list, buttons);
  wrong.forEach(([ply], index) => list.children[index].setAttribute("aria-current", ply === at));
}

function mistakeButton(ply, entry, goTo) {
  const { who, label, reviewed } = entry;
  const doubt = mistakeOf(entry) === "likely" ? " (likely)" : "";
  const made = button(`${who}, move ${ply + 1}${doubt}`, () => goTo(ply));
  made.title = `${who} played ${label}`;
  if (reviewed?.better) made.title += `. Better: ${reviewed.better.name}`;
  return made;
}

function mistakesText(turns) {
  const makers = [...new Set(turns.map(({ who }) => who))];
  const counts = makers.map((maker) => ({ maker, count: countText(turns.filter(({ who }) => who === maker)) }));
  const text = `Mistakes: ${countsText(counts)}.`;
  const searched = turns.filter((turn) => !isSettled(turn));
  return searched.length ? `${text} The search judged ${counted(searched.length, "move")}, and may be wrong.` : text;
}

/** A count cannot follow a name such as "Player 1". */
function countsText(counts) {
  const hasNumberedName = counts.some(({ maker }) => /\d$/.test(maker));
  if (!hasNumberedName) return counts.map(({ maker, count }) => `${maker} ${count}`).join(", ");
  const made = counts.filter(({ count }) => count !== "0");
  return made.map(({ maker, count }) => `${count} by ${maker === "You" ? "you" : maker}`).join(", ") || "none";
}

function isSettled(turn) {
  return turn.reviewed?.exact || mistakeOf(turn) === "proven" || isProvenSound(turn.move, turn.exact);
}

function countText(turns) {
  const kinds = turns.map(mistakeOf).filter(Boolean);
  const likely = kinds.filter((kind) => kind === "likely").length;
  if (!likely) return `${kinds.length}`;
  return likely === kinds.length ? `${likely} likely` : `${kinds.length - likely} proven and ${likely} likely`;
}
