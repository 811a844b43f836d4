// One simulation as a scene for inside.js. Its stages are the choice at each node, and then the leaf.

import { counted, crumb, element, signed, verdictWord } from "./elements.js";
import { byChance } from "./game.js";
import { IN_ORDER_UP_TO, moveRow, rowName, withBar } from "./tables.js";

const MEANINGS = {
  P: "P is the network’s prior",
  N: "N the visits so far",
  Q: "Q the value of the position that the move leads to",
  U: "U a bonus for a promising move that has had few visits",
  "σ(Q)": "σ(Q) is Q, scaled up as the visits grow",
  "π′": "π′ the share of visits that the move deserves",
};

const VALUE_RULE =
  "A position’s value is (the network’s value + sum of N × Q) / (1 + sum of N), over its moves that are not " +
  "proven lost. Once it is proven, its value is that result, and where chance moves it is the mean over the events. " +
  "Another order of moves may have added visits there.";

/** `provesIt` says whether this simulation ends the search with a proof. */
export function stepScene({ choices, leaf }, { names, stage, position, strength, provesIt }, go) {
  if (!leaf) {
    const cause = strength ? "looking one move ahead settled the position" : "the network plays alone";
    const why = `There was no simulation: ${cause}.`;
    return { trail: [crumb("Now", true)], position, story: [[why]], headings: [], rows: [] };
  }
  const moverAt = ({ to_play }) => names[to_play]; // whose values they are, even where chance moves
  const steps = choices.map(({ position, move }) => `${names[position.players.at(-1)]}: ${position.labels[move]}`);
  const shown = Math.min(stage, choices.length);
  const choice = choices[shown]; // none at the leaf
  const trail = [...steps, "Leaf"].map((text, index) => crumb(text, index === shown, () => go({ stage: index })));
  const told = choice ?? choices[0];
  const mover = moverAt(told.position);
  const story = [
    [element("b", "", "Select. "), choice ? selection(choice, mover) : `It went down ${steps.join(", ")}.`],
    [element("b", "", "Evaluate. "), evaluation(leaf, moverAt(leaf.position))],
    [element("b", "", "Back up. "), backup(told, mover)],
  ];
  if (provesIt) story.push([element("b", "", "Stop. "), stopping(choices[0])]);
  if (!choice) return { trail, position: leaf.position, story, headings: [], rows: [] };

  const terms = Object.keys(choice.options[0].terms);
  return {
    trail,
    position: choice.position,
    lit: choice.move,
    story,
    formula: choice.formula,
    headings: ["Move", ...terms],
    rows: termRows(choice),
    legend: legend(choice, terms, mover, shown === 0),
  };
}

function legend({ position, options }, terms, mover, isFirst) {
  const meanings = byChance(position) ? { ...MEANINGS, P: "P is the event’s probability" } : MEANINGS;
  const explained = terms.filter((term) => term in meanings).map((term) => meanings[term]);
  const sentences = [`${explained.join(", ")}.`, `All are for ${mover}, as they stood before this simulation.`];
  sentences.push(VALUE_RULE);
  if (isFirst) sentences.push("At the first choice, a share of P may be spread evenly.");
  if (options.some((option) => option.terms.score === null)) sentences.push("A move with no score cannot be chosen.");
  return sentences.join(" ");
}

const termsOf = ({ options, move }) => options.find((option) => option.move === move).terms;

function selection({ position, move, forced }, mover) {
  const label = position.labels[move];
  if (byChance(position)) return `Chance moves, and the event ${label} is followed.`;
  const sentence = `For ${mover}, move ${label} has the highest score.`;
  if (!forced.length) return sentence;
  return `${sentence} What follows is forced for ${forced.length === 1 ? "a move" : "some moves"}.`;
}

function evaluation({ position, value, proven }, mover) {
  if (position.outcome !== null) return "At the leaf the game is over, so the result is exact.";
  if (proven) return `The leaf is a proven ${verdictWord(value)} for ${mover}, who is to move there.`;
  if (byChance(position)) return `Chance moves at the leaf. Its events average ${signed(value)} for ${mover}.`;
  return `The leaf is new. The network rates it ${signed(value, 3)} for ${mover}, who is to move there.`;
}

function backup(choice, mover) {
  const { N, Q } = termsOf(choice);
  const label = choice.position.labels[choice.move];
  const after = signed(choice.value_after, 3);
  if (!N) return `Move ${label} has its first visit, and a Q of ${after} for ${mover}.`;
  return `Move ${label} now has ${N + 1} visits, and its Q for ${mover} goes from ${signed(Q, 3)} to ${after}.`;
}

function stopping({ options }) {
  const simulations = 1 + options.reduce((sum, { terms }) => sum + terms.N, 0);
  return `The position is proven after ${counted(simulations, "simulation")}, so the search ends here.`;
}

function termRows({ options, move: chosen, position }) {
  const total = options.reduce((sum, { terms }) => sum + terms.N, 0);
  const rank = ({ move, terms }) => (move === chosen ? Number.MAX_VALUE : sortable(terms.score));
  const listed = options.length > IN_ORDER_UP_TO ? options.toSorted((a, b) => rank(b) - rank(a)) : options;
  return listed.map(({ move, terms }) => {
    const name = rowName(position.labels[move], move === chosen ? element("span", "note", "taken") : "");
    const cells = Object.entries(terms).map(([term, number]) => termCell(term, number, total));
    return moveRow(move, move === chosen, name, ...cells);
  });
}

function sortable(score) {
  if (score === "∞") return Number.MAX_VALUE / 2;
  return score ?? -Number.MAX_VALUE;
}

function termCell(term, number, totalVisits) {
  if (number === null) return element("td", "", "–");
  if (number === "∞") return element("td", "", number);
  if (term === "N") return withBar("visits", number, number / (totalVisits || 1));
  if (term === "P" || term === "π′") return withBar("prior", number.toFixed(3), number);
  return element("td", "", signed(number, 3));
}
