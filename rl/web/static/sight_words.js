// A game with something hidden, in words. All that is known of it is one person's `sight`, as sights.py makes it.

import { counted } from "./elements.js";
import { endText, scoreLines } from "./endings.js";
import { hasStopped, personsOf } from "./game.js";
import { subjectOf } from "./words.js";

export function sightStatus(about, settings, sight) {
  const ownMoves = sight.steps.filter(({ move }) => move).length;
  if (sight.at < ownMoves) return `Looking back, to before your move ${sight.at + 1}.`;
  const undos = settings.undos ? ` You took back ${counted(settings.undos, "move")}.` : "";
  if (hasStopped(sight)) return endText(about, sight, (seat) => subjectOf(about, settings, seat)) + undos;
  if (!sight.legal.length) return "Waiting for the others…";
  return (about.players === 1 ? "Your move." : `Your move, as ${about.names[sight.seat]}.`) + undos;
}

/** A line for each step, from the person's last move before the one that is shown. */
export function sightLines(about, settings, sight) {
  const own = [...sight.steps.keys()].filter((index) => sight.steps[index].move);
  const steps = sight.steps.slice(own[sight.at - 1] ?? 0, own[sight.at]);
  const lines = steps.map((step) => {
    const text = stepText(about, settings, sight.seat, step);
    // One's own move may turn up what the others had chosen.
    return step.move ? { text: `${text} ${step.changes.join(" · ")}`, seat: sight.seat } : { text };
  });
  return [...lines, ...scoreLines(about, sight, (seat) => subjectOf(about, settings, seat))];
}

/** Another's move is told only by what it changed in the view. */
export function stepText(about, settings, seat, { move, label, changes }) {
  if (!move) return changes.join(" · ");
  return `${personsOf(about, settings).includes(seat) ? "You" : "The network"} played ${label}.`;
}
