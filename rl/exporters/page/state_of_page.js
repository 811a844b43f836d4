// What an exported page shows about itself: that it is loading, is waiting for its worker, or has met a problem.

import { byId, setText } from "../../web/static/elements.js";

export function setWaiting(isWaiting) {
  document.querySelector("main").dataset.waiting = isWaiting;
}

export function showTable() {
  byId("loading").hidden = true;
  document.querySelector("main").hidden = false;
}

/** An empty text takes it away. */
export function showProblem(text) {
  setText(byId("problem"), text);
  byId("problem").hidden = !text;
  if (text) byId("loading").hidden = true;
}
