// The panel that looks inside the search of the position on the board: its tree, or its simulations one at a time.
//
// tree.js and steps.js each turn an answer into a scene, and this file draws it:
//
//   {trail, position, thought, lit, story, formula, headings, rows, legend, open}

import { light, makeBoard } from "./board.js";
import { byId, element, playerNames, refill, setText } from "./elements.js";
import { guardBoard, onRow, widenButtons } from "./input.js";
import { stepScene } from "./steps.js";
import { treeScene } from "./tree.js";

/** `update` is called whenever the panel wants another question answered, or to be drawn again. */
export function makeInside(about, update) {
  const names = playerNames(about);
  const view = { mode: undefined, path: [], number: 1, stage: 0 }; // `stage` counts the choices of one simulation
  let root; // the moves that lead to the position that is searched
  let scene; // the last that was drawn
  let drawGlimpse; // the panel's own small board, made when it is first needed
  let simulations = 0;
  let isProven = false;
  let strength = 0; // the simulations that the search was allowed
  let wantsScroll = false;

  function go(fields) {
    Object.assign(view, fields);
    update();
  }

  function choose(mode) {
    wantsScroll = true;
    go({ mode: view.mode === mode ? undefined : mode });
  }

  function step(number) {
    if (number >= 1 && number <= simulations) go({ number, stage: 0 });
  }

  function goUnlessStale(fields) {
    if (byId("inside").ariaBusy !== "true") go(fields);
  }

  byId("show-tree").onclick = () => choose("tree");
  byId("show-steps").onclick = () => choose("steps");
  byId("step-back").onclick = () => step(view.number - 1);
  byId("step-on").onclick = () => step(view.number + 1);
  byId("step-number").oninput = ({ target }) => step(Number(target.value));
  onRow(byId("branches"), (move) => light(byId("glimpse"), move ?? scene?.lit));
  widenButtons(byId("branches"));
  guardBoard(byId("glimpse").parentElement, () => scene?.position);

  function drawStepper() {
    byId("stepper").hidden = view.mode !== "steps" || !simulations;
    setText(
      byId("step-title"),
      `Simulation ${view.number.toLocaleString("en")} of ${simulations.toLocaleString("en")}`,
    );
    Object.assign(byId("step-number"), { max: simulations, value: view.number });
    byId("step-back").setAttribute("aria-disabled", view.number <= 1);
    byId("step-on").setAttribute("aria-disabled", view.number >= simulations);
  }

  function drawScene({ trail, position, thought, lit, story, formula = "", headings, rows, legend = "", open }) {
    drawGlimpse ??= makeBoard(byId("glimpse"), about, { play: (move) => scene.open?.(move) });
    drawGlimpse({ position, thought, open: Boolean(open) });
    light(byId("glimpse"), lit);
    byId("trail").replaceChildren(...trail.flatMap((crumb, index) => (index ? ["›", crumb] : [crumb])));
    refill(
      byId("story"),
      story.map((parts) => element("p", "", ...parts)),
    );
    setText(byId("formula"), formula);
    setText(byId("legend"), legend);
    const table = byId("branches");
    table.parentElement.hidden = !rows.length;
    table.tHead.replaceChildren(element("tr", "", ...headings.map((heading) => element("th", "", heading))));
    table.tBodies[0].replaceChildren(...rows);
    table.parentElement.scrollTop = 0;
  }

  return {
    /** Shows the tree below a move of the position on the board. */
    open(move) {
      wantsScroll = true;
      go({ mode: "tree", path: [move] });
    },

    /** What it needs to know about the search that `search` asks for and `thought` sums up. Nothing, while closed. */
    question([, search], thought) {
      if (root !== search.moves.join()) Object.assign(view, { path: [], number: 1, stage: 0 });
      root = search.moves.join();
      simulations = thought.simulations;
      isProven = thought.proven;
      strength = search.simulations;
      view.number = Math.max(1, Math.min(view.number, simulations));
      if (view.mode === "tree") return ["tree", { ...search, path: view.path }];
      return view.mode && ["simulation", { ...search, number: view.number }];
    },

    /** With no answer yet, the last scene stays up, dimmed and deaf. */
    draw(answer, position) {
      const panel = byId("inside");
      const waiting = Boolean(view.mode) && !answer;
      byId("show-tree").setAttribute("aria-pressed", view.mode === "tree");
      byId("show-steps").setAttribute("aria-pressed", view.mode === "steps");
      panel.setAttribute("aria-busy", waiting);
      drawStepper();
      byId("view").hidden = !view.mode || !(answer || scene);
      if (!answer || (scene?.answer === answer && scene.stage === view.stage)) return;

      const hadFocus = document.activeElement.matches("#trail *, #branches *");
      const makeScene = view.mode === "tree" ? treeScene : stepScene;
      const { stage } = view;
      const provesIt = isProven && view.number === simulations;
      const setting = { about, names, stage, position, strength, provesIt };
      scene = { ...makeScene(answer, setting, goUnlessStale), answer, stage };
      drawScene(scene);
      if (hadFocus) byId("trail").querySelector('[aria-current="true"]').focus({ preventScroll: true });
      if (wantsScroll) panel.scrollIntoView({ block: "nearest" });
      wantsScroll = false;
    },
  };
}
