// Keeping the game for a reload, and saving its record as a file.

import { byId, element } from "../../web/static/elements.js";

// A frame or a browser's settings may forbid storage. The game then lasts only as long as the page.

export function keptGame({ identity }) {
  try {
    return JSON.parse(sessionStorage.getItem(identity));
  } catch {
    return null;
  }
}

export function keepGame({ identity }, game) {
  try {
    sessionStorage.setItem(identity, JSON.stringify(game));
  } catch {
    // as above
  }
}

/** Adds a button that saves `moves()` as a line of games.jsonl, which `rl.analyze --review` reads. */
export function offerRecord(about, moves) {
  const button = Object.assign(element("button", "", "Save record"), { id: "save" });
  button.onclick = () => {
    const line = JSON.stringify({ ...about.record, moves: moves().map((move) => move - 1) });
    const file = new Blob([`${line}\n`], { type: "application/octet-stream" });
    Object.assign(element("a"), { href: URL.createObjectURL(file), download: "game.jsonl" }).click();
  };
  byId("more").append(button);
}
