// The panels of a game with all in sight: the search's strength, the network's thoughts and the record of the game.

import { byId, counted, playerNames, refill, seatName, setText, signed } from "./elements.js";
import { byChance, hasStopped } from "./game.js";
import { known } from "./knowledge.js";
import { drawMistakes } from "./mistakes.js";
import { drawHistory, drawOptions } from "./tables.js";
import { maker } from "./words.js";

const STRENGTHS = [0, 10, 50, 200, 600, 2000, 10000];

export function drawStrength({ about, game }) {
  const select = byId("strength");
  const strength = `${game.simulations ?? "clock"}`;
  const isOffered = [...select.options].some(({ value }) => value === strength);
  if (!isOffered) select.replaceChildren(...strengthOptions(about, game));
  if (select.value !== strength) select.value = strength; // setting it would disturb a person who has its list open
}

function strengthOptions(about, game) {
  const counts = [...new Set([...STRENGTHS, about.simulations, game.simulations ?? 0])].sort((a, b) => a - b);
  const options = counts.map((count) => new Option(count ? counted(count, "simulation") : "Network alone", count));
  if (about.seconds) options.push(new Option(`${counted(about.seconds, "second")} a move`, "clock"));
  return options;
}

/** `openTree` is called with a move whose name is pressed. */
export function drawThoughts(now, thought, openTree) {
  const { about, game, position, playerIsToMove } = now;
  if (playerIsToMove && !thought) return;
  const mover = playerNames(about)[position.players.at(-1)];
  setText(byId("thoughts-title"), thoughtsTitle(now, mover));
  setText(byId("whose"), about.players === 1 ? "Value" : `Value for ${mover}`);
  byId("analysis").hidden = !playerIsToMove;
  byId("over").hidden = playerIsToMove;
  drawOptions({ thought, ...now.solutionAt(game.at), labels: position.labels, played: game.moves[game.at] }, openTree);
  drawSeatValues(about, thought?.seat_values ?? []);
  setText(byId("picking"), pickingText(about, thought));
}

function drawSeatValues({ names }, values) {
  const seats = values.map((value, seat) => seatName(`${names[seat]} ${signed(value)}`, seat));
  refill(byId("seat-values"), seats);
  byId("seat-values").hidden = !seats.length;
  byId("seat-values").previousElementSibling.hidden = !seats.length;
}

/** Why the starred move is its choice. */
function pickingText(about, thought) {
  if (thought?.proven) return "a move that keeps the proven result";
  return thought?.simulations ? about.picking : "the one with the highest prior";
}

function thoughtsTitle({ about, position, playerIsToMove }, mover) {
  if (position.limit === "safety") return "The game is unfinished";
  if (hasStopped(position)) return "The game is over";
  if (!playerIsToMove) return "Chance moves here";
  return about.players === 1 ? "What it thinks of the moves" : `What it thinks of ${mover}’s moves`;
}

/** `review` is called with a ply that the person wants to look at. */
export function drawRecord(now, review) {
  const { about, game, whole } = now;
  const reviewed = now.reviewed();
  const entries = game.moves.map((move, ply) => ({
    move,
    label: whole.played[ply],
    who: maker(about, game.made[ply], whole.turns[ply]),
    rolled: byChance(whole, ply),
    thought: known(now.searchWhenMade(ply)),
    reviewed: reviewed?.get(ply),
    ...now.solutionAt(ply),
  }));
  drawHistory(entries, game.at, review);
  byId("mistakes").hidden = !hasStopped(whole);
  drawMistakes(entries, game.at, reviewed !== undefined, review);
  const advice = [now.solutionAt(game.at), ...entries].map(({ exact }) => exact?.advice).find(Boolean);
  byId("advice").hidden = !advice;
  setText(byId("advice"), advice ? `Minimax may say “unknown” and miss a mistake. ${advice}` : "");
}
