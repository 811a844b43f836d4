// Building the page's parts. Text only ever becomes text nodes, so nothing that a game says can be read as markup.

export const MARKS = ["X", "O"];

/** What the page calls each seat, and then chance. */
export const playerNames = (about) => [...about.names, "Chance"];

export function levelOptions({ levels }) {
  const remarks = { 1: ", easiest", [levels]: ", its best" };
  return Array.from({ length: levels }, (_, i) => new Option(`${i + 1}${remarks[i + 1] ?? ""}`, i + 1));
}

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(text, action) {
  const made = element("button", "", text);
  made.onclick = action;
  return made;
}

/** One stop on a trail of moves. */
export function crumb(text, current, action) {
  const made = button(text, action);
  made.setAttribute("aria-current", current);
  return made;
}

export function setVariables(target, values) {
  for (const [name, value] of Object.entries(values)) target.style.setProperty(`--${name}`, value);
}

/** Tells the room around a board its `ratio` of width to height, and the `widest` that it looks well at, in rem. */
export function fitBoard(root, ratio, widest) {
  setVariables(root.parentElement, { ratio, widest: `${widest}rem` });
}

/** A text with a dot of the seat's colour before it. */
export function seatName(text, seat) {
  const made = element("span", "seat", text);
  made.dataset.tint = seat;
  return made;
}

/** Replaces only the children that look different, so that an answer cannot take a button from under a finger. */
export function refill(parent, children) {
  const old = [...parent.childNodes];
  old.slice(children.length).forEach((child) => child.remove());
  children.forEach((child, index) => {
    const was = old[index];
    const isSameRow = was?.nodeName === "TR" && was.cloneNode().isEqualNode(child.cloneNode());
    if (!was) parent.append(child);
    else if (isSameRow) refill(was, [...child.childNodes]);
    else if (!was.isEqualNode(child)) was.replaceWith(child);
  });
}

/** Leaves unchanged text alone, so that a screen reader does not say it again. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export function signed(value, digits = 2) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export const listed = (words) => (words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words[0]);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** An exact result. With chance, scores or one player it is a number, and the page's body says so. */
export function verdictWord(verdict) {
  if (typeof verdict !== "number") return undefined;
  if (document.body.classList.contains("numbered")) return signed(verdict);
  return { 1: "win", 0: "draw", "-1": "loss" }[verdict];
}
