// The rules of ../dots.py, member for member. Only what the player needs is here, so there is no render.

export const BOXES = [[0, 2, 6, 7], [1, 3, 7, 8], [2, 4, 9, 10], [3, 5, 10, 11]];
const LINES = [...Array(12).keys()];

export const rules = {
  num_actions: 12,

  initial: () => ({ lines: new Set(), lead: 0, player: 0 }),

  to_play: (state) => state.player,

  legal: (state) => LINES.filter((line) => !state.lines.has(line)),

  step({ lines: before, lead, player }, action) {
    const lines = new Set([...before, action]); // a copy, because a state is never changed
    const closed = BOXES.filter((box) => box.includes(action) && box.every((line) => lines.has(line))).length;
    return { lines, lead: lead + (player ? -closed : closed), player: closed ? player : 1 - player };
  },

  outcome: ({ lines, lead }) => (lines.size === 12 ? Math.sign(lead) : null),

  observe({ lines, lead, player }) {
    const ownLead = player ? -lead : lead;
    return [...LINES.map((line) => lines.has(line)), ...[-4, -3, -2, -1, 0, 1, 2, 3, 4].map((n) => ownLead === n)];
  },
};
