// The board of a game that has only its own text. Every move gets a button.

import { element, setText, setVariables } from "./elements.js";

export function textBoard(root, about, { offer }) {
  const pre = element("pre");
  pre.tabIndex = 0;
  root.append(pre);
  let hasRoom = false;
  return ({ position }) => {
    const lines = position.text.trimEnd().split("\n");
    setText(pre, position.text);
    // A single line may be wrapped, and so may the parts of a view. A drawing may not, and shrinks instead.
    pre.classList.toggle("sentence", lines.length === 1 || Boolean(about.hidden));
    setVariables(pre, { lines: lines.length, letters: Math.max(...lines.map((line) => line.length)) });
    // The first text sets the room, so that what is below stays put.
    if (!hasRoom) setVariables(root.parentElement, { "first-lines": lines.length + (about.hidden ? 4 : 1) });
    hasRoom = true;
    offer(position.legal);
  };
}
