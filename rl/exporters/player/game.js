// Rules with the members of a user's class, as the search asks about them: moves are numbers, results run from -1 to 1,
// and a game ends at its class's max_moves, if it has one. A position is {state, played}.

import { contentOf } from "./content.js";
import { makeEncoder } from "./encoder.js";

/** `facts` are what Python knew of the game when it was exported. */
export function makeGame(rules, facts) {
  needMembers(rules, facts);
  const listed = listedMoves(rules, facts);
  const actions = listed && new Map(listed.map((move, action) => [contentOf(move), action]));
  const [low, high] = facts.score_range ?? [-1, 1];
  const encode = facts.encoding && makeEncoder(facts.encoding);

  function actionOf(move) {
    const action = listed ? actions.get(contentOf(move)) : move;
    if (Number.isInteger(action) && action >= 0 && action < facts.num_actions) return action;
    const expected = listed ? "in all_moves" : `an action from 0 to ${facts.num_actions - 1}`;
    throw new Error(`legal gave ${contentOf(move)}, which is not ${expected}`);
  }

  function resultsOf(outcome) {
    const results = flatNumbers(outcome, []).map((score) => (2 * (score - low)) / (high - low) - 1);
    const count = facts.several ? facts.players : 1;
    if (results.length !== count) {
      const wanted = facts.several ? `a list of ${count} numbers` : "one number";
      throw new Error(`outcome gives ${contentOf(outcome)}, and Python's gave ${wanted}`);
    }
    return facts.several ? results : results[0];
  }

  const game = {
    facts,
    start: () => ({ state: rules.initial(), played: 0 }),
    toPlay: ({ state }) => (facts.players === 1 ? 0 : Number(rules.to_play(state))),
    legal: ({ state }) => withoutRepeats([...rules.legal(state)].map(actionOf).sort((a, b) => a - b)),
    lookahead: ({ state }) => rules.lookahead(state),
    nameOf: (action) => (listed ? `${action} (${contentOf(listed[action])})` : `${action}`),
    inUnits: (result) => low + ((result + 1) * (high - low)) / 2,

    /** Text that is the same only for the same position. */
    key({ state, played }) {
      const content = rules.key ? textOf(rules.key(state)) : contentOf(state);
      return facts.counted ? `${played}:${content}` : `:${content}`;
    },

    /** After an action or, `byChance`, an event. */
    step({ state, played }, move, byChance) {
      const after = rules.step(state, listed && !byChance ? listed[move] : move);
      if (after === undefined || after === null) throw new Error(`step gave ${after}; it should return the new state`);
      return { state: after, played: played + 1 };
    },

    /** Player 0's result or, with a result for each player, a list of them. Null while the game goes on. */
    outcome({ state, played }) {
      const score = rules.outcome(state) ?? null;
      if (score !== null) return resultsOf(score);
      const isOutOfMoves = facts.counted && !facts.unlimited && played >= facts.max_moves;
      if (!isOutOfMoves) return null;
      return facts.several ? Array(facts.players).fill(facts.out_of_moves) : facts.out_of_moves;
    },

    /** Why the game is over at a position, if it is only for the count of moves. Otherwise nothing. */
    limitText({ state }) {
      const endedByRules = (rules.outcome(state) ?? null) !== null;
      return endedByRules ? "" : `: it reached its limit of ${facts.max_moves} moves (max_moves)`;
    },

    /** [event, probability] for each thing that chance may do. None where a player moves. */
    chances({ state }) {
      if (!facts.chance) return [];
      return [...(rules.chances(state) ?? [])].filter(([, probability]) => probability > 0).sort(([a], [b]) => a - b);
    },

    /** The network's inputs, flat: the encoded state or view, or the board's planes and then the rules' own numbers. */
    observe(position) {
      const { state } = position;
      if (encode) {
        const seat = game.toPlay(position);
        return encode(facts.hidden ? rules.view(state, seat) : state, seat);
      }
      const seen = facts.planes ? planesOf(rules.board_rows(state), facts) : [];
      return facts.observes ? flatNumbers(rules.observe(state), seen) : seen;
    },

    /** The position that `moves` lead to, in which a player has to be the one to move. */
    decisionAfter(moves) {
      if (typeof moves !== "object" || !moves?.[Symbol.iterator]) {
        throw new Error("moves should be a list of the actions so far");
      }
      let position = game.start();
      for (const move of moves) {
        const where = `moves[${position.played}] is ${contentOf(move)}, but`;
        if (game.outcome(position) !== null) {
          throw new Error(`${where} the game is over by then${game.limitText(position)}`);
        }
        const events = game.chances(position).map(([event]) => event);
        const allowed = events.length ? events : game.legal(position);
        const kind = events.length ? "events" : "legal actions";
        if (!allowed.includes(move)) throw new Error(`${where} the ${kind} there are ${allowed.join(", ")}`);
        position = game.step(position, move, events.length > 0);
      }
      if (game.outcome(position) !== null) {
        throw new Error(`the game is over, so there is no move to make${game.limitText(position)}`);
      }
      if (game.chances(position).length) throw new Error("chance moves next: draw an event, and add it to the moves");
      return position;
    },
  };
  return game;
}

/** For each layer, a plane for each mark from 1 up. A board that may lack cells has one more, for those. */
function planesOf(rows, { layers, has_gaps }) {
  const cells = Array.from(rows).flatMap((row) => Array.from(row));
  const planes = [];
  layers.forEach((marks, layer) => {
    const inLayer = cells.map((cell) => (typeof cell === "object" ? cell?.[layer] : Number(cell)));
    for (let mark = 1; mark < marks; mark++) {
      for (const found of inLayer) planes.push(found === mark ? 1 : 0);
    }
  });
  if (has_gaps) planes.push(...cells.map((cell) => (cell === null ? 1 : 0)));
  return planes;
}

const withoutRepeats = (sorted) => sorted.filter((each, i) => each !== sorted[i - 1]);

const textOf = (key) => (typeof key === "object" ? contentOf(key) : key);

function needMembers(rules, { name, players, chance, planes, observes, hidden, encoding }) {
  if (!rules) {
    throw new Error(`${name} is not built in, so its rules are needed, in JavaScript: createPlayer({ rules })`);
  }
  if (typeof rules === "function") throw new Error(`rules should be an object, such as new ${rules.name}()`);
  const needed = {
    initial: true,
    to_play: players > 1,
    legal: true,
    step: true,
    outcome: true,
    chances: chance,
    board_rows: planes,
    observe: observes,
    view: hidden && encoding,
  };
  const missing = Object.keys(needed).filter((member) => needed[member] && typeof rules[member] !== "function");
  if (missing.length) {
    throw new Error(`the rules have no method ${missing.join(", and no ")}, which ${name} has in Python`);
  }
}

/** `all_moves`, where the rules' moves are not their own numbers. */
function listedMoves(rules, { num_actions }) {
  let listed;
  if (rules.num_actions === undefined && rules.all_moves) {
    listed = [...(typeof rules.all_moves === "function" ? rules.all_moves() : rules.all_moves)];
  }
  const count = listed?.length ?? rules.num_actions ?? num_actions;
  const member = listed ? "all_moves" : "num_actions";
  if (count !== num_actions) {
    throw new Error(`the rules have ${count} moves in ${member}, and ${num_actions} in Python`);
  }
  return listed;
}

function asList(value) {
  if (typeof value !== "object") return [value];
  return "length" in value ? value : [...value];
}

/** Adds the numbers in nested lists to `flat`, with true as 1. */
function flatNumbers(nested, flat) {
  const list = asList(nested);
  for (let i = 0; i < list.length; i++) {
    if (typeof list[i] === "object") flatNumbers(list[i] ?? NaN, flat);
    else flat.push(Number(list[i]));
  }
  return flat;
}
