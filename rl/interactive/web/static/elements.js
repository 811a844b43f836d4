// Building the page's parts. Text only ever becomes text nodes, so nothing that a game says can be read as markup.

export const MARKS = ["X", "O"];

/** What the page calls the two players. */
export const playerNames = (about) => (about.board?.marks === "discs" ? ["Black", "White"] : MARKS);

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves unchanged text alone, so that a screen reader does not say it again. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export function signed(value) {
  const size = Math.abs(value).toFixed(2);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const verdictWord = (verdict) => ({ 1: "win", 0: "draw", "-1": "loss" })[verdict];
