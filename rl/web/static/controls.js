// What the served page has for any game, beside the table: its heading, the link, the checkpoint and the help's switch.

import { light } from "./board.js";
import { byId, setText } from "./elements.js";

/** Fills in all that stays the same for as long as the page is open. */
export function introduce(about) {
  const name = about.board?.title || about.game;
  const goal = about.board?.goal ? ` (${about.board.goal})` : "";
  document.title = `${name} · Nought`;
  setText(byId("subject"), `${name}${goal} · ${about.run}`);
  byId("more").append(byId("copy"), byId("latest"));
  byId("stage").after(byId("mistakes"), byId("link-field"));
  byId("settings").append(byId("strength").parentElement, byId("reveal").parentElement);
  byId("checkpoint").max = about.checkpoints.length - 1;
  byId("checkpoint").hidden = about.checkpoints.length < 2;
  byId("learned").hidden = about.checkpoints.length < 2;
  for (const part of document.querySelectorAll(about.hidden ? ".for-open" : ".for-hidden")) part.remove();
  document.body.classList.toggle("numbered", !about.classic);
  document.body.classList.toggle("no-minimax", !about.efforts);
}

/** `change` is called with the settings that the person changes. `link()` gives what follows the page's address. */
export function listenToControls(about, { change, link, showLatest }) {
  byId("reveal").onchange = ({ target }) => change({ help: target.checked });
  byId("checkpoint").oninput = ({ target }) => change({ checkpoint: about.checkpoints[target.value] });
  byId("copy").onclick = () => copyLink(link());
  byId("latest").onclick = () => {
    showLatest();
    byId("undo").focus();
  };
}

export function drawControls(about, { checkpoint, help }, isLookingBack) {
  byId("checkpoint").value = about.checkpoints.indexOf(checkpoint);
  byId("checkpoint").setAttribute("aria-valuetext", checkpointText(about, checkpoint));
  setText(byId("iteration"), checkpointText(about, checkpoint));
  byId("latest").hidden = !isLookingBack;
  byId("reveal").checked = help;
  document.body.classList.toggle("concealed", !help);
  if (!help) light(byId("stage")); // a touch leaves a row's move lit, and the row is gone
}

export function keepAddress(link) {
  try {
    if (link !== location.hash) history.replaceState(null, "", link);
  } catch {
    // Safari refuses when a slider is dragged to and fro for long. The next change catches up.
  }
}

async function copyLink(link) {
  const field = byId("link");
  field.value = new URL(link, location).href;
  const copied = await navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  byId("link-field").hidden = false;
  setText(byId("link-note"), copied ? "Copied:" : "Copy this:");
  if (!copied) field.select();
}

function checkpointText({ checkpoints }, checkpoint) {
  if (!checkpoint) return "untrained";
  return `iteration ${checkpoint}${checkpoints.length > 1 ? ` of ${checkpoints.at(-1)}` : ", the only one kept"}`;
}
