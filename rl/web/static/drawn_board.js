// The board of a game that is drawn as shapes. A move is one click on a shape that names it, or a click on each of its
// cells in turn. Any other move gets a button.

import { fitBoard, verdictWord } from "./elements.js";
import { afterClick, complete, nextCells } from "./picking.js";
import { paintedShape, shapeBadge, svgElement } from "./shapes.js";
import { isCellTarget, makeTargets } from "./targets.js";

const WIDEST_REM = 34;
const MOST_FAINT_HINTS = 25;

export function drawnBoard(root, about, { play, offer, say }) {
  const art = svgElement("g", { class: "art" });
  const layer = svgElement("g");
  const hints = svgElement("g", { class: "hints", "aria-hidden": true });
  const svg = svgElement("svg", { class: "drawing", tabindex: -1 }, art, layer, hints);
  const pressable = makeTargets(layer, press);
  let view; // what was last drawn
  let drawing;
  let targets;
  let unit; // the size of a hint's letters, in the drawing's units
  let viewer; // the seat whose drawing is shown
  let moves = []; // these two are as in picking.js
  let picked = [];

  const [usualLeft, usualTop, usualRight, usualBottom] = about.board.frame;
  const ratio = Math.min(Math.max((usualRight - usualLeft) / (usualBottom - usualTop), 0.6), 3);
  fitBoard(root, ratio, WIDEST_REM);
  svg.style.aspectRatio = ratio;
  root.append(svg);
  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !view) return;
    picked = [];
    draw(view);
  });

  function press(target) {
    if (!view?.open) return;
    const after = isCellTarget(target) ? afterClick(moves, picked, target, cellsTouch) : afterNamedMove(Number(target));
    picked = after.picked;
    say(after.remark ?? "");
    draw(view);
    if (after.move) play(after.move);
  }

  function afterNamedMove(move) {
    return view.position.legal.includes(move) ? { move, picked: [] } : { picked, remark: "That cannot be played now." };
  }

  /** A person keeps their own side of the table while the network moves. */
  function drawingFor({ position, persons = [] }) {
    if (persons.includes(position.to_play) || !persons.length) viewer = position.to_play;
    else if (!persons.includes(viewer)) viewer = persons[0];
    return position.drawings[viewer] ?? position.drawings[0];
  }

  function drawShapes() {
    const [left, top, right, bottom] = drawing.frame;
    const x = Math.min(left, usualLeft);
    const y = Math.min(top, usualTop);
    const width = Math.max(right, usualRight) - x;
    const height = Math.max(bottom, usualBottom) - y;
    svg.setAttribute("viewBox", [x, y, width, height].join(" "));
    unit = Math.max(width, height * ratio) / 32;
    art.replaceChildren(...drawing.shapes.map(paintedShape));
    targets = pressable.replace(drawing.shapes, 2 * unit);
  }

  /** For each target that can be pressed next, the moves that it leads to. */
  function nextTargets({ legal }) {
    const named = legal.filter((move) => targets.has(`${move}`)).map((move) => [`${move}`, [move]]);
    return new Map([...nextCells(moves, picked, cellsTouch), ...named]);
  }

  function drawTargets({ position, open }, next) {
    const live = open ? [...targets.keys()].filter((target) => next.has(target) || picked.includes(target)) : [];
    const clicks = Object.entries(position.clicks);
    for (const [target, { places }] of targets) {
      const [first] = places;
      for (const place of places) place.setAttribute("aria-disabled", !live.includes(target));
      first.classList.toggle("last", drawing.last.includes(target));
      first.setAttribute("aria-label", targetLabel(target, position.labels));
      if (!isCellTarget(target)) continue;
      first.setAttribute("aria-pressed", picked.includes(target) && !next.has(target)); // a move may come back to it
      first.dataset.moves = clicks.flatMap(([move, cells]) => (cells.includes(target) ? [move] : [])).join(" ");
    }
    svg.classList.toggle("picking", picked.length > 0);
    pressable.setLive(live);
  }

  /** The prior of the moves that a click leads to, together. */
  function drawHints({ thought, exact }, next) {
    hints.replaceChildren();
    for (const [target, leadsTo] of next) {
      const options = thought?.options.filter(({ move }) => leadsTo.includes(move)) ?? [];
      const chosen = options.some(({ move }) => move === thought.move);
      const prior = options.reduce((sum, option) => sum + (option.prior ?? 0), 0);
      if (!options.length || (next.size > MOST_FAINT_HINTS && !chosen && prior < 0.03)) continue;
      const share = options.some(({ prior }) => prior !== null) ? `${Math.round(100 * prior)}%` : "–";
      const verdict = options.length === 1 && verdictWord(exact?.verdicts[options[0].move]);
      const { shape } = targets.get(target);
      const words = [chosen && "★", share, verdict].filter(Boolean);
      const badge = shapeBadge(shape, words.join(" "), unit, drawing.frame);
      badge.classList.toggle("chosen", chosen);
      badge.style.setProperty("--prior", prior);
      hints.append(badge);
    }
  }

  function draw(given) {
    const { position, open } = given;
    if (position !== view?.position || !open) picked = [];
    view = given;
    const wanted = drawingFor(view);
    if (wanted !== drawing) {
      drawing = wanted;
      drawShapes();
    }
    // A move with a cell that is not drawn cannot be clicked through, so it counts as having none.
    const cellsOf = (move) => (position.clicks[move].every((cell) => targets.has(cell)) ? position.clicks[move] : []);
    moves = position.legal.map((move) => ({ move, cells: cellsOf(move) }));
    const next = nextTargets(position);
    drawTargets(view, next);
    drawHints(view, next);
    const unnamed = complete(moves, []).filter(({ move }) => !targets.has(`${move}`));
    offer([...(picked.length ? complete(moves, picked) : []), ...unnamed].map(({ move }) => move));
  }

  return draw;
}

function cellsTouch(one, other) {
  const [row, column] = one.split(",");
  const [otherRow, otherColumn] = other.split(",");
  return Math.max(Math.abs(row - otherRow), Math.abs(column - otherColumn)) === 1;
}

/** What a screen reader says of it. */
function targetLabel(target, labels) {
  if (!isCellTarget(target)) return `Move ${labels[target] ?? target}`;
  const [row, column] = target.split(",").map(Number);
  return `Cell at row ${row + 1}, column ${column + 1}`;
}
