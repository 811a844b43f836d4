// The search, as in rl/search/simulate.py: select a path down the tree, expand it by one node, and back its value up.

import { gumbelAtRoot, gumbelBelow, halvingSchedule, puct } from "./choose.js";
import { chooseEvent, eventsDue } from "./events.js";
import { markWins, summarise } from "./root.js";
import { visitForEachSeat } from "./several.js";
import { LOST, makeTree, visit } from "./tree.js";

const ROUNDS = 25;
const MOST_DESCENTS = 1024;

/** Searches a position in which a player is to move, with a new tree. Gives what `summarise` does. */
export function search(game, network, settings, position, simulations) {
  const nodeOf = makeTree(game, network, settings.lookahead);
  const root = nodeOf(position);
  const reached = new Set([root]);
  const { uniform_share: share } = settings;
  const gumbel = settings.algorithm === "gumbel";
  const priors = root.edges.map(({ prior }) => (1 - share) * prior + share / root.edges.length);
  const budget = Math.max(simulations, root.forced ? 1 : 0);
  const schedule = gumbel && halvingSchedule(Math.min(root.edges.length, settings.gumbel_actions), budget);
  const gathers = !gumbel && !game.facts.chance && settings.policy !== "visits";
  const atOnce = gathers ? Math.max(1, Math.min(Math.floor(simulations / ROUNDS), MOST_DESCENTS)) : 1;
  const descents = Array.from({ length: atOnce }, () => ({ path: [], stopped: false }));
  const countVisit = game.facts.several ? visitForEachSeat : visit;
  let begun = 0;
  let done = 0;

  function select(node, path) {
    if (node.chance) return chooseEvent(node, path);
    if (!gumbel) return puct(node, settings, path.length ? undefined : priors);
    return path.length ? gumbelBelow(node, settings) : gumbelAtRoot(node, settings, priors, schedule[done]);
  }

  const mayBegin = () => begun < budget && root.proof === null;

  /**
   * Goes down until a move leaves the tree.
   * A simulation that meets a proof or the limit on moves ends there, and another begins.
   */
  function setOut(descent) {
    const { path } = descent;
    while (!descent.stopped && (path.length || mayBegin())) {
      if (!path.length) begun += 1;
      let node = path.length ? path.at(-1).edge.child : root;
      while (node && node.proof === null && path.length <= game.facts.max_moves) {
        const edge = select(node, path);
        edge.underWay += 1;
        path.push({ node, edge });
        node = edge.child;
      }
      if (node) backUp(path);
      else descent.stopped = true;
    }
  }

  /** Gives a node to the move that a descent has stopped at, past any moves that the look-ahead forces. */
  function expand(descent) {
    const { path } = descent;
    const { node, edge } = path.at(-1);
    let child = nodeOf(game.step(node.position, edge.move, node.chance));
    while (child.forced) child = nodeOf(game.step(child.position, child.edges[0].move));
    const isNew = !reached.has(child);
    descent.stopped = false;
    edge.child = child;
    reached.add(child);
    // The descent goes on below a new roll, which has no value yet, and where a move meets another line.
    const goesOn = isNew ? child.chance : !node.chance;
    if (!goesOn) backUp(path);
  }

  /** Empties the path, unless it comes to a roll that wants more events. */
  function backUp(path) {
    while (path.length) {
      const { node, edge } = path.pop();
      edge.underWay -= 1;
      if (node.proof === null && edge.proof !== LOST) countVisit(node, edge, settings.proofs);
      if (node.chance && node.visits < eventsDue(node, path, settings.chance_events)) return;
    }
    done += 1;
  }

  if (settings.proofs && simulations && !settings.lookahead) markWins(game, root);
  while (done < begun || mayBegin()) {
    for (const descent of descents) {
      if (descent.stopped) expand(descent);
    }
    descents.slice(0, 1 + root.visits).forEach(setOut);
  }
  return { ...summarise(root, settings, priors), simulations: done };
}
