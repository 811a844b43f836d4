// The tests' games, as their authors would port them.

export { rules as dots } from "../../../examples/web/dots.mjs";

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const count = (cells, mark) => cells.filter((each) => each === mark).length;
const onBoard = (column) => column >= 0 && column < 4;

class Pawns {
  all_moves = [
    ...range(0, 16).flatMap((cell) => [4, -4].flatMap((down) => [-1, 0, 1]
      .filter((right) => onBoard((cell % 4) + right) && cell + down >= 4 && cell + down < 12)
      .map((right) => [cell, cell + down + right, ""]))),
    ...[[8, 12], [4, 0]].flatMap(([start, end]) => range(0, 4).flatMap((column) => [-1, 0, 1]
      .filter((right) => onBoard(column + right))
      .flatMap((right) => [..."KQ"].map((piece) => [start + column, end + column + right, piece])))),
    ...range(4, 12).map((cell) => [cell]),
    "pass",
  ];

  initial = () => [[1, 1, 1, 1, ...Array(8).fill(0), 2, 2, 2, 2], 0];
  to_play = ([, player]) => player;
  outcome = ([cells, player]) => (cells.includes(4) ? (player ? 1 : -1) : undefined);
  board_rows = ([cells]) => [0, 4, 8, 12].map((row) => cells.slice(row, row + 4));
  observe = ([cells, player]) => [count(cells, 1), count(cells, 2), player];

  legal([cells, player]) {
    return this.all_moves.filter((move) => {
      if (move === "pass" || move.length === 1) return move === "pass" || !cells[move[0]];
      const [start, end] = move;
      return cells[start] === player + 1 && Number(end < start) === player && cells[end] === (start % 4 === end % 4 ? 0 : 2 - player);
    });
  }

  step([before, player], move) {
    const cells = [...before];
    if (move.length === 1) cells[move[0]] = 3;
    else if (move !== "pass") [cells[move[0]], cells[move[1]]] = [0, { "": player + 1, Q: 4, K: 5 }[move[2]]];
    return [cells, 1 - player];
  }
}

export const pawns = new Pawns();

export const pig = {
  all_moves: ["roll", "hold"],
  initial: () => [0, 0, 0, 0, false],
  to_play: (state) => state[3],
  legal: () => ["roll", "hold"],
  chances: (state) => (state[4] ? range(0, 6).map((face) => [face, 1 / 6]) : null),
  outcome: (state) => (state[0] < 12 ? null : state[3] ? -1 : 1),
  observe: ([own, other, points]) => [own, other, points, own + points],
  step([own, other, points, player, rolling], move) {
    if (!rolling) return move === "roll" ? [own, other, points, player, true] : [other, own + points, 0, 1 - player, false];
    if (move === 0) return [other, own, 0, 1 - player, false];
    return own + points + move + 1 >= 12 ? [own + points + move + 1, other, 0, player, false] : [own, other, points + move + 1, player, false];
  },
};

const TILES = range(1, 7), sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const groups = (size, from = 1) => (size ? range(from, 7).flatMap((tile) => groups(size - 1, tile + 1).map((rest) => [tile, ...rest])) : [[]]);

export const box = {
  all_moves: range(1, 5).flatMap((size) => groups(size)).filter((group) => sum(group) >= 2 && sum(group) <= 12),
  initial: () => ({ open: TILES, roll: 0 }),
  chances: ({ roll }) => (roll ? [] : range(2, 13).map((total) => [total - 1, (6 - Math.abs(total - 7)) / 36])),
  legal: ({ open, roll }) => box.all_moves.filter((group) => sum(group) === roll && group.every((tile) => open.includes(tile))),
  step: ({ open, roll }, move) => (roll ? { open: open.filter((tile) => !move.includes(tile)), roll: 0 } : { open, roll: move + 1 }),
  outcome: (state) => (!state.open.length || (state.roll && !box.legal(state).length) ? 21 - sum(state.open) : null),
  observe: ({ open, roll }) => [...TILES.map((tile) => open.includes(tile)), ...range(2, 13).map((total) => total === roll)],
};

// Those of tests/tabletop.py, for three players, and of games.py.

const SEATS = range(0, 3);
const oneHot = (value, size) => range(0, size).map((place) => place === value);
const withEntry = (list, place, entry) => list.map((each, i) => (i === place ? entry : each));

const COINS = [3, 1, 4, 1, 5, 2];

export const coins = {
  all_moves: ["left", "right"],
  initial: () => [0, 6, [0, 0, 0]],
  to_play: ([left, right]) => (6 - (right - left)) % 3,
  legal: () => coins.all_moves,
  outcome: ([left, right, scores]) => (left === right ? scores : null),
  observe: ([left, right, scores]) => [oneHot(left, 7), oneHot(right, 7), scores.map((score) => score / 16)],
  step(state, move) {
    const [left, right, before] = state, player = coins.to_play(state);
    const scores = withEntry(before, player, before[player] + COINS[move === "left" ? left : right - 1]);
    return move === "left" ? [left + 1, right, scores] : [left, right - 1, scores];
  },
};

export const race = {
  all_moves: ["walk", "leap"],
  initial: () => ({ places: [0, 0, 0], player: 0, leaping: false }),
  to_play: ({ player }) => player,
  legal: () => race.all_moves,
  chances: ({ leaping }) => (leaping ? [[1, 0.5], [3, 0.5]] : null),
  outcome: ({ places }) => (places.includes(6) ? places.map((place) => (place === 6 ? 1 : -1)) : null),
  step({ places, player }, move) {
    if (move === "leap") return { places, player, leaping: true };
    const place = Math.min(places[player] + (move === "walk" ? 2 : move), 6);
    return { places: withEntry(places, player, place), player: (player + 1) % 3, leaping: false };
  },
};

const CARDS = range(0, 4);
const DEALS = CARDS.flatMap((a) => CARDS.flatMap((b) => CARDS.map((c) => [a, b, c]))).filter((deal) => new Set(deal).size === 3);

export const poker = {
  all_moves: ["pass", "bet"],
  initial: () => [[], []],
  chances: ([cards]) => (cards.length ? null : DEALS.map((_, deal) => [deal, 1 / 24])),
  to_play: ([, bets]) => bets.length % 3,
  legal: () => poker.all_moves,
  step: ([cards, bets], move) => (cards.length ? [cards, [...bets, move]] : [DEALS[move], []]),
  view: ([cards, bets], player) => ({ card: cards[player], bets }),
  outcome([cards, bets]) {
    if (bets.length < Math.max(bets.indexOf("bet"), 0) + 3) return null;
    const paid = SEATS.map((seat) => 1 + count(bets.filter((_, i) => i % 3 === seat), "bet"));
    const winner = SEATS.toSorted((a, b) => paid[a] - paid[b] || cards[a] - cards[b]).at(-1);
    return SEATS.map((seat) => (seat === winner ? sum(paid) : 0) - paid[seat]);
  },
};

export const mounds = {
  initial: () => [[0, 0], [0, 0], [0, 0]],
  to_play: (state) => sum(state.map(([height]) => height)) % 2,
  legal: (state) => range(0, 3).filter((cell) => state[cell][0] < 2),
  step: (state, move) => withEntry(state, move, [state[move][0] + 1, mounds.to_play(state) + 1]),
  outcome: (state) => (mounds.legal(state).length ? null : 3 - 2 * state[0][1]),
  board_rows: ([a, b, c]) => [[a, null], [b, c]],
};
