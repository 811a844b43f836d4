// The two tables, which have the same columns: every move of one position, and the moves of the game so far.

import { byId, counted, element, percent, setText, signed, verdictWord } from "./elements.js";

const IN_ORDER_UP_TO = 12; // longer lists are sorted, with the search's favourites first

export function drawOptions({ thought, exact, solving, labels, played }) {
  const options = [...(thought?.options ?? [])];
  if (options.length > IN_ORDER_UP_TO) {
    const first = (option) => 2 * (option.move === played) + (option.move === thought.move);
    options.sort((a, b) => first(b) - first(a) || b.visits - a.visits || b.prior - a.prior);
  }
  const rows = options.map(({ move }) => {
    const name = element("th", "", labels[move]);
    name.scope = "row";
    if (move === thought.move) name.append(" ★", element("span", "note spare", "its choice"));
    if (move === played) name.append(element("span", "note", "played"));
    const row = element("tr", move === thought.move ? "chosen" : "", name, ...columns(move, thought, exact, solving));
    row.dataset.move = move;
    return row;
  });
  byId("options").tBodies[0].replaceChildren(...rows);
  drawSummary(thought, exact, solving);
}

function drawSummary(thought, exact, solving) {
  if (!thought) return setText(byId("learned"), "Go back, and slide to watch it learn a position.");
  const values = [];
  if (thought.network_value !== null) values.push(`network ${signed(thought.network_value)}`);
  if (thought.proven || thought.simulations) {
    values.push(`search ${signed(thought.value)}${thought.proven ? " (proven)" : ""}`);
  }
  values.push(`minimax ${verdictText(exact?.value, solving)}`);
  setText(byId("value"), values.join(" · "));
  setText(byId("line"), thought.line);
  const kept = thought.reused ? `, and ${thought.reused.toLocaleString("en")} kept from earlier moves` : "";
  setText(byId("effort"), thought.simulations || kept ? counted(thought.simulations, "simulation") + kept : "none");

  const solved = exact && !Object.values(exact.verdicts).includes(null);
  const sound = thought.options.filter(({ move }) => !exact?.mistakes.includes(move));
  let learned = "Slide to watch it learn this position.";
  if (solved && thought.network_value !== null && exact.mistakes.length) {
    const share = sound.reduce((sum, { prior }) => sum + prior, 0);
    learned = `${percent(share)} of its prior here is on minimax’s best moves.`;
  }
  setText(byId("learned"), learned);
}

/** `entries` has {move, label, who, thought, exact, solving} for each move. Rows are kept, and with them the focus. */
export function drawHistory(entries, at, review) {
  const body = byId("history").tBodies[0];
  while (body.rows.length > entries.length) body.lastChild.remove();
  const grew = body.rows.length < entries.length;
  entries.forEach(({ move, label, who, thought, exact, solving }, ply) => {
    const row = body.rows[ply] ?? body.appendChild(element("tr", "", element("th", "", element("button"))));
    const [name, ...old] = row.cells, button = name.firstChild;
    name.scope = "row";
    setText(button, `${ply + 1}.\u00a0${who}: ${label}`);
    button.onclick = () => review(ply);
    button.setAttribute("aria-current", ply === at);
    old.forEach((cell) => cell.remove());
    row.append(...columns(move, thought, exact, solving));
    row.className = exact?.mistakes.includes(move) ? "wrong" : "";
  });
  byId("record").hidden = !entries.length;
  if (grew) body.closest(".scroll").scrollTop = body.offsetHeight;
}

function columns(move, thought, exact, solving) {
  const option = thought?.options.find((each) => each.move === move);
  const verdict = element("td", "minimax", verdictText(exact?.verdicts[move], solving));
  if (exact?.mistakes.includes(move)) verdict.append(" ", element("span", "mistake", "mistake"));
  if (!option) return [element("td", "", "…"), element("td", "", "…"), element("td", "", "…"), verdict];
  const total = thought.options.reduce((sum, { visits }) => sum + visits, 0);
  return [
    withBar("prior", option.prior === null ? "–" : percent(option.prior), option.prior ?? 0),
    withBar("visits", option.visits, option.visits / (total || 1)),
    element("td", "value", option.value === null ? "–" : signed(option.value)),
    verdict,
  ];
}

function withBar(className, text, share) {
  const cell = element("td", `${className} bar`, text);
  cell.style.setProperty("--share", share);
  return cell;
}

const verdictText = (verdict, solving) => verdictWord(verdict) ?? (solving ? "…" : "unknown");
