// A board of cells. A button is a cell or, where stones drop, a column. In a built-in game its number is its move's.

import { layOut } from "./discs.js";
import { MARKS, element, fitBoard, playerNames, setVariables, verdictWord } from "./elements.js";
import { afterClick, complete, nextCells } from "./picking.js";

export function gridBoard(root, about, { play, offer, say }) {
  const { board } = about;
  const names = playerNames(about);
  const { columns, rows, gravity, layout, characters, own_clicks: ownClicks } = board;
  const dense = layout ? layout.size[0] > 10 : columns > 9 || rows > 9;
  const cells = Array.from({ length: columns * rows }, () => element("span", "cell"));
  const buttons = Array.from({ length: gravity ? columns : cells.length }, (_, index) => makeButton(index));
  let view; // what was last drawn
  let moves = []; // these two are as in picking.js
  let picked = [];

  moveFocusByArrows(buttons, columns);
  root.classList.toggle("dense", dense);
  root.append(...buttons);
  const discs = layout ? layOut(root, board, buttons, names.slice(0, 2)) : undefined;
  if (!discs) layOutSquares(root, board);

  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !view) return;
    picked = [];
    draw(view);
  });

  /** The cells of a button, from the top. */
  function cellsOf(index) {
    return gravity ? Array.from({ length: rows }, (_, row) => row * columns + index) : [index];
  }

  function areNeighbours(one, other) {
    const down = Math.abs(Math.floor(one / columns) - Math.floor(other / columns));
    const across = Math.abs((one % columns) - (other % columns));
    return Math.max(down, across) === 1;
  }

  function makeButton(index) {
    const button = element("button", "", ...cellsOf(index).map((cell) => cells[cell]));
    const isNumbered = !layout && !ownClicks && (gravity || !dense);
    if (isNumbered) button.append(element("span", "number", index + 1));
    if (ownClicks) button.dataset.cell = index;
    else button.dataset.move = index + 1;
    button.onclick = () => click(index);
    return button;
  }

  function click(index) {
    if (!view?.open) return;
    const after = afterClick(moves, picked, index, areNeighbours);
    picked = after.picked;
    if (ownClicks) say(after.remark ?? "");
    draw(view);
    if (after.move) play(after.move);
  }

  /** What a screen reader says of a button. */
  function labelOf(index, marks) {
    const fromBottom = cellsOf(index)
      .reverse()
      .map((cell) => marks[cell]);
    const stones = fromBottom.filter(Boolean).map((mark) => (discs ? names[mark - 1] : characters[mark]));
    const content = stones.join(" ") || "empty";
    if (gravity) return `Column ${index + 1}, from the bottom: ${content}`;
    const place = discs?.nameOf(index) ?? `row ${Math.floor(index / columns) + 1}, column ${(index % columns) + 1}`;
    return `Cell ${index + 1}, ${place}: ${content}`;
  }

  function drawCells(position) {
    discs?.draw(position);
    cells.forEach((cell, index) => {
      drawMark(cell, board, position.cells[index]);
      cell.classList.toggle("last", position.last.includes(index));
      cell.classList.toggle("won", position.won.includes(index));
    });
  }

  function drawButtons({ position, thought, exact, open }) {
    const next = nextCells(moves, picked, areNeighbours);
    const touching = movesByCell(position.clicks ?? {});
    buttons.forEach((button, index) => {
      const leadsTo = next.get(index) ?? [];
      const canBePressed = open && (leadsTo.length > 0 || picked.includes(index));
      button.classList.toggle("legal", leadsTo.length > 0);
      button.setAttribute("aria-label", labelOf(index, position.cells));
      button.setAttribute("aria-disabled", !canBePressed);
      if (ownClicks) {
        button.dataset.moves = touching.get(index) ?? "";
        button.setAttribute("aria-pressed", picked.includes(index));
      }
      const options = thought?.options.filter(({ move }) => leadsTo.includes(move)) ?? [];
      if (!options.length) return;
      const lowestEmpty = cellsOf(index).findLast((cell) => !position.cells[cell]);
      cells[lowestEmpty ?? index].append(hint(options, thought, exact));
    });
  }

  function draw(given) {
    const { position, open } = given;
    if (position !== view?.position || !open) picked = [];
    view = given;
    moves = position.legal.map((move) => ({ move, cells: position.clicks?.[move] ?? [move - 1] }));
    drawCells(position);
    drawButtons(view);
    const needButtons = [...complete(moves, picked), ...complete(moves, [])].map(({ move }) => move);
    offer([...new Set(needButtons)]);
  }

  return draw;
}

function layOutSquares(root, { columns, rows, gravity, own_clicks: ownClicks }) {
  root.classList.add("grid", gravity ? "drop" : "place");
  setVariables(root, { columns, rows });
  fitBoard(root, columns / rows, 9 * columns);
  if (!gravity && (ownClicks || columns * rows > 9)) addCoordinates(root, columns, rows);
}

/** Letters above and numbers beside, as in a cell's name: a1 is the top left. */
function addCoordinates(root, columns, rows) {
  const letter = (i) => (columns > 26 ? i + 1 : String.fromCharCode("a".charCodeAt(0) + i));
  const number = (i) => i + 1;
  root.classList.add("lettered");
  root.append(axis("across", columns, letter), axis("down", rows, number));
}

function axis(direction, length, nameOf) {
  const labels = Array.from({ length }, (_, i) => element("span", "", nameOf(i)));
  const made = element("div", `axis ${direction}`, ...labels);
  made.setAttribute("aria-hidden", true);
  return made;
}

/** For each cell, the moves that touch it, with spaces between. */
function movesByCell(clicks) {
  const touching = new Map();
  for (const [move, cells] of Object.entries(clicks)) {
    for (const cell of cells) touching.set(cell, `${touching.get(cell) ?? ""} ${move}`);
  }
  return touching;
}

/** A stone that stays is not drawn again. */
function drawMark(cell, { characters, tints }, mark) {
  const character = mark ? characters[mark] : "";
  cell.querySelector(".hint")?.remove();
  if (cell.dataset.mark !== character) {
    cell.replaceChildren();
    if (mark) cell.append(stone(character));
  }
  cell.dataset.mark = character;
  cell.dataset.tint = mark ? tints[mark] : "";
}

/** X and O are drawn as shapes, and any other mark as its character. */
function stone(character) {
  return MARKS.includes(character) ? element("span", "stone") : element("span", "stone character", character);
}

/** One of the buttons is in the tab order: the last that had the focus. */
function moveFocusByArrows(buttons, columns) {
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  buttons.forEach((button, index) => {
    button.tabIndex = index === 0 ? 0 : -1;
    button.onfocus = () => {
      for (const other of buttons) other.tabIndex = other === button ? 0 : -1;
    };
    button.onkeydown = (event) => {
      const step = steps[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      buttons[index + step]?.focus();
    };
  });
}

/** The prior of the moves that a click leads to, together. */
function hint(options, thought, exact) {
  const chosen = options.some(({ move }) => move === thought.move);
  const hasPrior = options.some(({ prior }) => prior !== null);
  const prior = options.reduce((sum, option) => sum + (option.prior ?? 0), 0);
  const share = hasPrior ? [Math.round(100 * prior), element("span", "unit", "%")] : ["–"];
  const verdict = options.length === 1 ? (verdictWord(exact?.verdicts[options[0].move]) ?? "") : "";
  const made = element(
    "span",
    "hint",
    element("span", "share", ...share),
    element("span", "verdict", chosen ? `★ ${verdict}` : verdict),
  );
  made.classList.toggle("faint", !chosen && prior < 0.03);
  made.style.setProperty("--prior", prior);
  return made;
}
