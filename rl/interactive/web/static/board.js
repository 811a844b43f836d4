// The board: a grid of X and O or of discs, and for a game with no board its own text with a button per move.
// Each maker returns draw({position, thought, exact, open}), where `open` says whether the person may move.
// Nothing here asks a server anything.

import { layOut } from "./discs.js";
import { MARKS, element, playerNames, setText, setVariables, verdictWord } from "./elements.js";

export function makeBoard(root, about, play) {
  return about.board ? gridBoard(root, about.board, playerNames(about), play) : textBoard(root, play);
}

/** Lights the place of one move on a board, or of none. */
export function light(root, move) {
  for (const button of root.querySelectorAll("button")) button.classList.toggle("lit", Number(button.dataset.move) === move);
}

function gridBoard(root, board, names, play) {
  const { columns, rows, gravity, layout } = board;
  const dense = layout ? layout.size[0] > 10 : columns > 9 || rows > 9;
  const cells = Array.from({ length: columns * rows }, () => element("span", "cell"));
  const cellsOf = (move) => (gravity ? Array.from({ length: rows }, (_, row) => row * columns + move - 1) : [move - 1]);
  const buttons = Array.from({ length: gravity ? columns : cells.length }, (_, index) => {
    const number = layout || (dense && !gravity) ? "" : element("span", "number", index + 1);
    const button = element("button", "", ...cellsOf(index + 1).map((cell) => cells[cell]), number);
    button.dataset.move = index + 1;
    button.tabIndex = index ? -1 : 0;
    button.onclick = () => play(index + 1);
    button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
    button.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      buttons[index + step]?.focus();
    };
    return button;
  });
  root.classList.toggle("dense", dense);
  root.append(...buttons);
  const discs = layout && layOut(root, board, buttons, names);
  if (!discs) {
    root.classList.add("grid", gravity ? "drop" : "place");
    setVariables(root, { columns, rows });
    if (!gravity && cells.length > 9) addCoordinates(root, columns, rows);
  }

  return ({ position, thought, exact, open }) => {
    discs?.draw(position);
    cells.forEach((cell, index) => {
      const mark = MARKS[position.cells[index] - 1] ?? "";
      if (cell.dataset.mark !== mark || !mark) cell.replaceChildren(...(mark ? [element("span", "stone")] : []));
      cell.dataset.mark = mark;
      cell.classList.toggle("last", position.last.includes(index));
      cell.classList.toggle("won", position.won.includes(index));
    });
    buttons.forEach((button, index) => {
      const move = index + 1, own = cellsOf(move), legal = position.legal.includes(move);
      const stones = own.map((cell) => names[position.cells[cell] - 1]).filter(Boolean).reverse().join(" ") || "empty";
      const place = discs?.nameOf(index) ?? `row ${Math.floor(index / columns) + 1}, column ${(index % columns) + 1}`;
      const label = gravity ? `Column ${move}, from the bottom: ${stones}` : `Cell ${move}, ${place}: ${stones}`;
      button.classList.toggle("legal", legal);
      button.setAttribute("aria-label", label);
      button.setAttribute("aria-disabled", !(open && legal));
      const option = thought?.options.find((each) => each.move === move);
      if (legal && option) cells[own.findLast((cell) => !position.cells[cell])].append(hint(option, thought, exact));
    });
  };
}

/** Letters above and numbers beside, as in a cell's name: a1 is the top left. */
function addCoordinates(root, columns, rows) {
  const axis = (className, length, name) => {
    const made = element("div", `axis ${className}`, ...Array.from({ length }, (_, i) => element("span", "", name(i))));
    made.setAttribute("aria-hidden", true);
    return made;
  };
  root.classList.add("lettered");
  root.append(axis("across", columns, (i) => String.fromCharCode(97 + i)), axis("down", rows, (i) => i + 1));
}

function hint({ move, prior }, thought, exact) {
  const chosen = move === thought.move;
  const verdict = verdictWord(exact?.verdicts[move]) ?? "";
  const made = element(
    "span",
    "hint",
    element("span", "share", ...(prior === null ? ["–"] : [Math.round(100 * prior), element("span", "unit", "%")])),
    element("span", "verdict", chosen ? `★ ${verdict}` : verdict),
  );
  made.classList.toggle("faint", !chosen && prior < 0.03);
  made.style.setProperty("--prior", prior ?? 0);
  return made;
}

function textBoard(root, play) {
  const text = element("pre"), buttons = element("div", "moves");
  text.tabIndex = 0;
  root.append(text, buttons);
  let shown;

  return ({ position, open }) => {
    setText(text, position.text);
    if (shown !== position) {
      buttons.style.minHeight = `${buttons.getBoundingClientRect().height}px`; // or what is below would slide under the pointer
      const hadFocus = buttons.contains(document.activeElement);
      buttons.replaceChildren(
        ...position.legal.map((move) => {
          const button = element("button", "", position.labels[move]);
          button.dataset.move = move;
          button.setAttribute("aria-label", `Move ${position.labels[move]}`);
          button.onclick = () => play(move);
          return button;
        }),
      );
      if (hadFocus) (buttons.firstChild ?? text).focus({ preventScroll: true });
      shown = position;
    }
    for (const button of buttons.children) button.setAttribute("aria-disabled", !open);
  };
}
