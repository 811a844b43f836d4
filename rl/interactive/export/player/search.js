// The search, as in rl/search/simulate.py: select a path down the tree, expand it by one node, and back its value up.

import { gumbelAtRoot, gumbelBelow, halvingSchedule, puct } from "./choose.js";
import { chooseEvent, eventsDue } from "./events.js";
import { markWins, summarise } from "./root.js";
import { makeTree, visit } from "./tree.js";

/** Searches a position in which a player is to move, with a new tree. Gives what `summarise` does. */
export function search(game, network, settings, position, simulations) {
  const nodeOf = makeTree(game, network, settings.lookahead), root = nodeOf(position), reached = new Set([root]);
  const { uniform_share: share } = settings, gumbel = settings.algorithm === "gumbel";
  const priors = root.edges.map(({ prior }) => (1 - share) * prior + share / root.edges.length);
  const budget = Math.max(simulations, root.forced ? 1 : 0);
  const schedule = gumbel && halvingSchedule(Math.min(root.edges.length, settings.gumbel_actions), budget);
  let done = 0;

  function select(node, path) {
    if (node.chance) return chooseEvent(node, path);
    if (!gumbel) return puct(node, settings, path.length ? undefined : priors);
    return path.length ? gumbelBelow(node, settings) : gumbelAtRoot(node, settings, priors, schedule[done]);
  }

  /** Gives `edge` its node, past any moves that the look-ahead forces. True if the path ends there. */
  function expand(node, edge) {
    let child = nodeOf(game.step(node.position, edge.move, node.chance));
    while (child.forced) child = nodeOf(game.step(child.position, child.edges[0].move));
    edge.child = child;
    const isNew = !reached.has(child);
    reached.add(child);
    return isNew ? !child.chance : node.chance; // a new roll has no value yet, and a move that meets another line joins it
  }

  function descend(from, path) {
    for (let node = from; node.proof === null; node = path.at(-1).edge.child) {
      const edge = select(node, path);
      path.push({ node, edge });
      if (!edge.child && expand(node, edge)) return;
    }
  }

  /** Empties the path, unless it comes to a roll that wants more events. Then it gives that node. */
  function backUp(path) {
    while (path.length) {
      const { node, edge } = path.pop();
      visit(node, edge, settings.proofs);
      if (node.chance && node.visits < eventsDue(node, path, settings.chance_events)) return node;
    }
    return undefined;
  }

  if (settings.proofs && simulations && !settings.lookahead) markWins(game, root);
  for (; done < budget && root.proof === null; done++) {
    const path = [];
    for (let from = root; from; from = backUp(path)) descend(from, path);
  }
  return { ...summarise(root, settings, priors), simulations: done };
}
