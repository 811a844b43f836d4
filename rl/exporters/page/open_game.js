// A game with everything in sight, on an exported page. `ask` is as in questions.js.

import { byChance, hasStopped, isPersons } from "../../web/static/game.js";
import { cutTo, freshGame, undone, withMove, withSide } from "../../web/static/game.js";
import { makeTable } from "../../web/static/table.js";
import { keepGame, keptGame, offerRecord } from "./kept_game.js";
import { setWaiting, showProblem } from "./state_of_page.js";

export function playOpenGame(about, ask) {
  let game; // as in game.js
  let shown; // {game, position}: what the table shows, until the position of a changed game arrives

  const table = makeTable(about, {
    play: (move) => shown.game === game && change(withMove(game, move)),
    undo: () => change(undone(game, shown.position)),
    restart: () => change({ ...cutTo(game, 0), seed: freshGame(about).seed }),
    setSide: (side) => change(shown ? withSide(shown.game, shown.position, side) : { side }),
    setLevel: (level) => change({ level }),
  });

  /** An answer about any but the latest game is dropped. */
  function change(fields) {
    const changed = { ...game, ...fields };
    const whileLatest = (then) => (answer) => changed === game && then(answer);
    game = changed;
    keepGame(about, game);
    showProblem("");
    setWaiting(true);
    ask("position", game, whileLatest(show));

    function show(position) {
      shown = { game, position };
      table.draw(game, position);
      const needsAMove = !hasStopped(position) && (byChance(position) || !isPersons(game, position.turns.at(-1)));
      setWaiting(needsAMove);
      if (needsAMove) ask("next", game, whileLatest(play));
    }
  }

  const play = (move) => change(withMove(game, move));

  offerRecord(about, () => game.moves);
  change(keptGame(about) ?? freshGame(about));
}
