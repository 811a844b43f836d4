// Choosing which seats people take: from a list with one or two players, and seat by seat with more.

import { byId, element, seatName } from "./elements.js";
import { personsOf, sideOf } from "./game.js";
import { guardSelector } from "./input.js";

/** Gives draw(settings). `setSide` is called with a `side`, as in game.js. */
export function makeSeats(about, setSide) {
  return about.players > 2 ? seatBoxes(about, setSide) : sideList(about, setSide);
}

function sideList({ players, names }, setSide) {
  const select = byId("side");
  const sides = { first: `${names[0]}, first`, second: `${names[1]}, second`, both: "Both sides" };
  const offered = players === 1 ? { first: "Yourself", second: "No, watch it" } : sides;
  select.append(...Object.entries(offered).map(([side, text]) => new Option(text, side)));
  select.onchange = () => setSide(select.value);
  guardSelector(select);
  byId("seats").remove();
  return ({ side }) => {
    if (select.value !== side) select.value = side;
  };
}

function seatBoxes(about, setSide) {
  const boxes = about.names.map(() => Object.assign(element("input"), { type: "checkbox" }));
  byId("seats").append(...boxes.map((box, seat) => element("label", "check", box, seatName(about.names[seat], seat))));
  byId("seats").onchange = () => setSide(sideOf(boxes.map((box) => box.checked)));
  byId("side").closest("label").remove();
  return (settings) => {
    const persons = personsOf(about, settings);
    boxes.forEach((box, seat) => (box.checked = persons.includes(seat)));
  };
}
