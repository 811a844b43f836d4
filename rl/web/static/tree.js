// One node of the search's tree as a scene for inside.js: the way to it, its position, and the moves below it.

import { counted, crumb, element, signed, verdictWord } from "./elements.js";
import { endText } from "./endings.js";
import { byChance } from "./game.js";
import { IN_ORDER_UP_TO, figures, moveRow, opener, rowName } from "./tables.js";

export function treeScene({ path, position, node, move }, { about, names }, go) {
  const open = (move) => go({ path: [...path.map((step) => step.move), move] });
  const options = position.outcome === null ? [...(node?.options ?? [])] : [];
  if (options.length > IN_ORDER_UP_TO) options.sort((a, b) => b.visits - a.visits || b.prior - a.prior);
  const chanceMoves = byChance(position);
  return {
    trail: trailTo(path, position, names, go),
    position,
    thought: { options, move },
    story: story(about, position, node, names).map((sentence) => [sentence]),
    headings: [...(chanceMoves ? ["Event", "Odds"] : ["Move", "Prior"]), "Visits", "Value", "Proven"],
    rows: optionRows(options, position.labels, move, open),
    legend: options.length ? legend(position, options, names, !path.length) : "",
    open: options.length ? open : undefined,
  };
}

/** A forced move has no node, and so no button. */
function trailTo(path, { players, played }, names, go) {
  const moves = path.map(({ move }) => move);
  const firstPly = played.length - path.length;
  const deepest = path.findLastIndex(({ forced }) => !forced);
  const steps = path.map(({ forced }, depth) => {
    const text = `${names[players[firstPly + depth]]}: ${played[firstPly + depth]}`;
    if (forced) return `${text} (forced)`;
    return crumb(text, depth === deepest, () => go({ path: moves.slice(0, depth + 1) }));
  });
  return [crumb("Now", !path.length, () => go({ path: [] })), ...steps];
}

function optionRows(options, labels, chosen, open) {
  return options.map((option) => {
    const name = rowName(opener(labels[option.move], () => open(option.move)));
    if (option.move === chosen) name.append(" ★");
    const proof = element("td", "proof", verdictWord(option.proof) ?? "–");
    return moveRow(option.move, option.move === chosen, name, ...figures(option, options), proof);
  });
}

function legend(position, options, names, isRoot) {
  let text = `Choose a move to go deeper. Values are for ${names[position.to_play]}.`;
  if (byChance(position)) return text;
  if (isRoot) text += " ★ is its choice, picked as it says above.";
  else text += " ★ is where the expected line goes on: the most visited move, unless a proof says otherwise.";
  if (position.cells) text += " The figures on the board are priors, in per cent.";
  const ruledOut = position.legal.length - options.length;
  if (ruledOut) text += ` Looking one move ahead ruled out ${counted(ruledOut, "other move")}.`;
  return text;
}

function story(about, position, node, names) {
  if (position.outcome !== null) return [`The game is over here. ${endText(about, position, (seat) => names[seat])}`];
  const mover = names[position.to_play];
  const sentences = [element("b", "", `${names[position.players.at(-1)]} to move.`)];
  if (!node) return [...sentences, "No simulation came this way, so the tree has nothing below."];
  if (node.network_value !== null) {
    sentences.push(`At first sight the network rated this ${signed(node.network_value)} for ${mover}.`);
  }
  if (node.visits) {
    const after = `After ${counted(node.visits, "simulation")} from here`;
    sentences.push(`${after}, its value over all its moves is ${signed(node.value)} for ${mover}.`);
  }
  if (node.proof !== null) sentences.push(`It is a proven ${verdictWord(node.proof)} for ${mover}.`);
  else if (!node.visits) sentences.push("This is a leaf: no simulation has gone further.");
  return sentences;
}
