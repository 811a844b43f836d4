// A game with something hidden, on an exported page. It is played as rl/web/hidden_answers.py plays it, but the whole
// deal is in the page: only the screen hides it. `ask` is as in questions.js.

import { freshGame, personsOf } from "../../web/static/game.js";
import { makeTable } from "../../web/static/table.js";
import { keepGame, keptGame, offerRecord } from "./kept_game.js";
import { setWaiting, showProblem } from "./state_of_page.js";

export function playHiddenGame(about, ask) {
  let deal; // {moves, side, level, seed, undos}
  let shown; // {deal, seat, lastPly}: the sight on the table, and where that seat last moved

  const isShown = () => shown?.deal === deal;
  const table = makeTable(about, {
    play: (move) => isShown() && change({ moves: [...deal.moves, move] }, shown.seat),
    undo: () => isShown() && change({ moves: deal.moves.slice(0, shown.lastPly), undos: deal.undos + 1 }),
    restart: () => change(newDeal()),
    setSide: (side) => change({ ...newDeal(), side }), // or one could look at each hand in turn
    setLevel: (level) => change({ level }, shown?.seat),
  });

  const newDeal = () => ({ moves: [], undos: 0, seed: freshGame(about).seed });

  /** `holder` is the seat that has the screen, if people share it and one has it. */
  function change(fields, holder) {
    const changed = { ...deal, ...fields };
    deal = changed;
    keepGame(about, deal);
    showProblem("");
    setWaiting(true);
    ask("playOn", { ...deal, people: personsOf(about, deal) }, (played) => {
      if (changed !== deal) return;
      deal.moves = played.moves;
      keepGame(about, deal);
      coverOrLook(played, holder);
    });
  }

  function coverOrLook({ movers, stopped }, holder) {
    const people = personsOf(about, deal);
    const mayLook = stopped ? people : [movers.at(-1)];
    if (people.length <= 1) return look(people[0] ?? 0, movers); // who watches looks over the first seat's shoulder
    if (mayLook.includes(holder)) return look(holder, movers);
    shown = undefined;
    table.cover(deal, mayLook[0], () => look(mayLook[0], movers));
    setWaiting(false);
  }

  function look(seat, movers) {
    const asked = deal;
    setWaiting(true);
    ask("sight", { moves: deal.moves, seat }, (sight) => {
      if (asked !== deal) return;
      shown = { deal, seat, lastPly: movers.slice(0, -1).lastIndexOf(seat) };
      // People who share the screen cannot undo: one would take back another's move, or learn that there was one.
      const canUndo = personsOf(about, deal).length === 1 && shown.lastPly >= 0;
      table.drawSight(deal, sight, canUndo);
      setWaiting(false);
    });
  }

  offerRecord(about, () => deal.moves);
  change(keptGame(about) ?? { ...newDeal(), side: about.side, level: about.level });
}
