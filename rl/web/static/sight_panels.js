// The panels of a game with something hidden: the network's mix for the person's view, and all that they have seen.

import { button, byId, element, percent, refill } from "./elements.js";
import { stepText } from "./sight_words.js";
import { moveRow, rowName, withBar } from "./tables.js";

/** An option is {move, prior}. */
export function drawMix({ labels }, options) {
  const likeliestFirst = options.toSorted((a, b) => b.prior - a.prior);
  const rows = likeliestFirst.map(({ move, prior }) => moveRow(move, false, rowName(labels[move]), shareCell(prior)));
  refill(byId("mix").tBodies[0], rows);
  byId("mix").closest("section").hidden = !options.length;
}

/** `lookBack` is called with how many of the person's own moves came before the one that they press. */
export function drawSteps(about, settings, { seat, steps, at }, lookBack) {
  const own = steps.filter(({ move }) => move);
  const rows = steps.map((step) => {
    const text = stepText(about, settings, seat, step);
    if (!step.move) return element("tr", "", rowName(text), element("td"));
    const number = own.indexOf(step);
    const opener = button(`${number + 1}.\u00a0${text}`, () => lookBack(number));
    opener.setAttribute("aria-current", number === at);
    const changes = element("span", "note", step.changes.join(" · "));
    return element("tr", "", rowName(opener, changes), shareCell(step.probability));
  });
  const body = byId("seen").tBodies[0];
  const grew = body.rows.length < rows.length;
  refill(body, rows);
  if (grew) body.closest(".scroll").scrollTop = body.offsetHeight;
}

function shareCell(share) {
  const cell = withBar("prior", percent(share), share);
  cell.classList.add("revealing");
  return cell;
}
