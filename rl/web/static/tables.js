// The two tables, which have the same columns: every move of one position, and the moves of the game so far.

import { button, byId, counted, element, percent, refill, setText, signed, verdictWord } from "./elements.js";
import { mistakeOf } from "./mistakes.js";
import { chanceWords } from "./turns.js";

export const IN_ORDER_UP_TO = 12; // longer lists are sorted, with the search's favourites first

export function drawOptions({ thought, exact, solving, labels, played }, open) {
  const options = [...(thought?.options ?? [])];
  if (options.length > IN_ORDER_UP_TO) {
    const pinned = [thought.move, played]; // the move that was played comes first, and then its choice
    const rank = ({ move }) => pinned.indexOf(move);
    options.sort((a, b) => rank(b) - rank(a) || b.visits - a.visits || b.prior - a.prior);
  }
  const rows = options.map(({ move }) => {
    const name = rowName(opener(labels[move], () => open(move)));
    if (move === thought.move) name.append(" ★", element("span", "note spare", "its choice"));
    if (move === played) name.append(element("span", "note", "played"));
    const mistake = mistakeOf({ move, exact });
    return moveRow(move, move === thought.move, name, ...columns(move, thought, exact, solving, mistake));
  });
  refill(byId("options").tBodies[0], rows);
  drawSummary(thought, exact, solving);
}

function drawSummary(thought, exact, solving) {
  if (!thought) return setText(byId("learned"), "Go back, and slide to watch it learn a position.");
  const values = [];
  if (thought.network_value !== null) values.push(`network ${signed(thought.network_value)}`);
  if (thought.proven || thought.simulations) {
    values.push(`search ${signed(thought.value)}${thought.proven ? " (proven)" : ""}`);
  }
  if (hasMinimax()) values.push(`minimax ${verdictText(exact?.value, solving)}`);
  setText(byId("value"), values.join(" · "));
  setText(byId("line"), thought.line);
  setText(byId("effort"), effortText(thought));

  const solved = exact && !Object.values(exact.verdicts).includes(null);
  const sound = thought.options.filter(({ move }) => !exact?.mistakes.includes(move));
  let learned = "Slide to watch it learn this position.";
  if (solved && thought.network_value !== null && exact.mistakes.length) {
    const share = sound.reduce((sum, { prior }) => sum + prior, 0);
    learned = `${percent(share)} of its prior here is on minimax’s best moves.`;
  }
  setText(byId("learned"), learned);
}

function effortText({ simulations, proven }) {
  if (!simulations) return "none";
  return `${proven ? "proven after " : ""}${counted(simulations, "simulation")}`;
}

/** An entry is {move, label, who, rolled, thought, exact, solving, reviewed}. Rows are kept, and with them the focus. */
export function drawHistory(entries, at, review) {
  const body = byId("history").tBodies[0];
  while (body.rows.length > entries.length) body.lastChild.remove();
  const grew = body.rows.length < entries.length;
  entries.forEach((entry, ply) => {
    const { move, label, who, rolled, thought, exact, solving } = entry;
    const mistake = mistakeOf(entry);
    const row = body.rows[ply] ?? body.appendChild(element("tr", "", rowName(button("", () => review(ply)))));
    const [name, ...old] = row.cells;
    const { verb, what } = chanceWords(label);
    const deed = rolled ? `${who} ${verb} ${what}` : `${who}: ${label}`;
    setText(name.firstChild, `${ply + 1}.\u00a0${deed}`);
    if (ply === at && name.firstChild.ariaCurrent !== "true") body.closest(".scroll").scrollTop = row.offsetTop - 80;
    name.firstChild.setAttribute("aria-current", ply === at);
    row.dataset.move = rolled ? "" : move;
    old.forEach((cell) => cell.remove());
    if (rolled) row.append(...Array.from({ length: 4 }, () => element("td")));
    else row.append(...columns(move, thought, exact, solving, mistake));
    row.className = mistake ? "wrong" : "";
  });
  byId("record").hidden = !entries.length;
  if (grew && at === entries.length) body.closest(".scroll").scrollTop = body.offsetHeight;
}

export function moveRow(move, isChosen, ...cells) {
  const row = element("tr", isChosen ? "chosen" : "", ...cells);
  row.dataset.move = move;
  return row;
}

export function rowName(...children) {
  const name = element("th", "", ...children);
  name.scope = "row";
  return name;
}

/** A move's name, as a button that opens the tree below it. */
export function opener(label, open) {
  const made = button(label, open);
  made.className = "opener";
  made.setAttribute("aria-label", `Open the tree below ${label}`);
  return made;
}

/** The cells for a move's prior, visits and value, among all the `options` of its position. */
export function figures({ prior, visits, value }, options) {
  const total = options.reduce((sum, option) => sum + option.visits, 0);
  return [
    withBar("prior", prior === null ? "–" : percent(prior), prior ?? 0),
    withBar("visits", visits, visits / (total || 1)),
    element("td", "value", value === null ? "–" : signed(value)),
  ];
}

function columns(move, thought, exact, solving, mistake) {
  const option = thought?.options.find((each) => each.move === move);
  const verdict = element("td", "minimax", verdictText(exact?.verdicts[move], solving));
  if (mistake) verdict.append(" ", element("span", "mistake", mistake === "likely" ? "likely mistake" : "mistake"));
  if (!option) return [element("td", "", "…"), element("td", "", "…"), element("td", "", "…"), verdict];
  return [...figures(option, thought.options), verdict];
}

export function withBar(className, text, share) {
  const cell = element("td", `${className} bar`, text);
  cell.style.setProperty("--share", share);
  return cell;
}

const hasMinimax = () => !document.body.classList.contains("no-minimax");

function verdictText(verdict, solving) {
  if (!hasMinimax()) return "";
  return verdictWord(verdict) ?? (solving ? "…" : "unknown");
}
