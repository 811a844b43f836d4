// The parts of a drawing that can be pressed, by pointer or by keyboard. They lie over it, and are clear until lit.
//
// A target is a cell, "row,column", or a move's number as text. Several shapes may have one target. The first of them
// stands for it: that one takes the focus, and shows the hint.

import { middleOf, shapeOutline } from "./shapes.js";

export const isCellTarget = (target) => target.includes(",");

/** `press` is called with a target. */
export function makeTargets(layer, press) {
  let targets = new Map(); // each has {shape, places}: its first shape, and an element for each of its shapes
  let live = []; // those that can be pressed, in reading order
  let latest; // the shape that last had the focus

  const centre = (target) => middleOf(targets.get(target).shape.box);
  const placeOf = (target) => targets.get(target).places[0];

  function nearest(choices, [x, y]) {
    const distance = (target) => Math.hypot(centre(target)[0] - x, centre(target)[1] - y);
    return choices.toSorted((one, other) => distance(one) - distance(other))[0];
  }

  /** Left and right go through every live target in turn, so none is out of reach however they lie. */
  function beside(target, key) {
    const from = centre(target);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) return live.at((live.indexOf(target) + step) % live.length);
    const direction = key === "ArrowDown" ? 1 : -1;
    const thatWay = live.filter((other) => Math.sign(centre(other)[1] - from[1]) === direction);
    return nearest(thatWay, from);
  }

  function makeTabStop(target) {
    for (const [other, { places }] of targets) places[0].setAttribute("tabindex", other === target ? 0 : -1);
  }

  function makePlace(shape, leastThickness) {
    const { target, kind, thickness } = shape;
    const place = shapeOutline(shape);
    place.classList.add("target", kind === "line" ? "along" : "area");
    if (kind === "line") place.setAttribute("stroke-width", Math.max(1.6 * thickness, leastThickness));
    place.dataset[isCellTarget(target) ? "cell" : "move"] = target;
    place.onclick = () => press(target);
    place.onkeydown = (event) => {
      if (event.altKey || !/^(Enter| |Arrow.+)$/.test(event.key)) return;
      event.preventDefault();
      const next = event.key.startsWith("Arrow") && beside(target, event.key);
      if (next) placeOf(next).focus();
      else if (!event.key.startsWith("Arrow") && !event.repeat) press(target);
    };
    return place;
  }

  layer.addEventListener("focusin", ({ target: { dataset } }) => {
    const target = dataset.cell ?? dataset.move;
    if (!targets.has(target)) return;
    latest = targets.get(target).shape;
    makeTabStop(target);
  });

  return {
    /** Gives the targets of these shapes. A thin line is made `leastThickness` wide, for a finger. */
    replace(shapes, leastThickness) {
      // While chance or the network moves, the focus waits on the drawing itself.
      if (layer.contains(document.activeElement)) layer.ownerSVGElement.focus({ preventScroll: true });
      layer.replaceChildren();
      targets = new Map();
      for (const shape of shapes.filter(({ target }) => target)) {
        const place = layer.appendChild(makePlace(shape, leastThickness));
        if (!targets.has(shape.target)) targets.set(shape.target, { shape, places: [] });
        targets.get(shape.target).places.push(place);
      }
      for (const { places } of targets.values()) {
        places[0].classList.add("first");
        places[0].setAttribute("role", "button");
      }
      return targets;
    },

    /** One of these is in the tab order: the nearest to where the focus last was. */
    setLive(given) {
      live = given.toSorted((one, other) => centre(one)[1] - centre(other)[1] || centre(one)[0] - centre(other)[0]);
      const stop = latest ? nearest(live, middleOf(latest.box)) : live[0];
      makeTabStop(stop);
      if (stop && document.activeElement === layer.ownerSVGElement) placeOf(stop).focus({ preventScroll: true });
    },
  };
}
