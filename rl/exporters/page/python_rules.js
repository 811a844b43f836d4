// The user's class, run by Pyodide. rl/exporters/inside/ is the other side of every call here.

const OWN_FOLDER = "/nought";
const USERS_FOLDER = "/rules";

/** Gives call(name, ...given), for the methods of `Answers`. It throws what the rules did wrong, in Nought's words. */
export function startRules(pyodide, { own, users, description }) {
  writeFiles(pyodide, OWN_FOLDER, own);
  writeFiles(pyodide, USERS_FOLDER, users);
  pyodide.pyimport("sys").path.append(OWN_FOLDER);
  const answer = pyodide.pyimport("rl.exporters.inside.start").json_calls();

  function call(name, ...given) {
    const { result, error } = JSON.parse(answer(name, JSON.stringify(given)));
    if (error) throw new Error(`There is a fault in the game's rules: ${error.replaceAll(`${USERS_FOLDER}/`, "")}`);
    return result;
  }

  call("load", USERS_FOLDER, description);
  return call;
}

/** With the members that player/game.js asks for. A state is its number in the search under way. */
export function rulesForSearch(call) {
  const member = (name) => call.bind(null, "for_search", name);
  const names = ["to_play", "legal", "step", "outcome", "chances", "observe", "key"];
  return { initial: () => 0, ...Object.fromEntries(names.map((name) => [name, member(name)])) };
}

/** Begins a search after `moves`, which count from 1, and gives the position of its root. */
export function rootAfter(call, moves) {
  call("begin_search", moves);
  return { state: 0, played: moves.length };
}

function writeFiles({ FS }, folder, sources) {
  for (const [place, source] of Object.entries(sources)) {
    const path = `${folder}/${place}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, source);
  }
}
