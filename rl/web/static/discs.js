// A board of black and white discs, on squares or hexagons. The server says where everything lies, in widths of a cell.

import { element, fitBoard, setText, setVariables } from "./elements.js";

/** Draws the empty board under `buttons`, and moves each onto its cell. */
export function layOut(root, { columns, shape, counted, passes, layout }, buttons, names) {
  const [width, height] = layout.size;
  const cellHeight = 2 * Math.max(...layout.corners.map(([, down]) => down));
  const outline = layout.corners.map(([across, down]) => `${50 + 100 * across}% ${50 + (100 * down) / cellHeight}%`);
  root.classList.add("discs", shape);
  root.classList.toggle("passes", passes);
  setVariables(root, { width, height, "cell-height": cellHeight, outline: `polygon(${outline})` });
  buttons.forEach((button, cell) =>
    setVariables(button, { across: layout.centres[cell][0], down: layout.centres[cell][1] }),
  );
  fitBoard(root, width / height, 5 * width);
  root.prepend(backdrop(layout));

  const counts = names.map((_, player) => element("span", `count player-${player}`));
  if (counted) root.after(element("p", "counts", ...counts));

  return {
    nameOf: (cell) => layout.labels[cell % columns][0] + layout.labels[columns + Math.floor(cell / columns)][0],
    draw({ cells, players }) {
      root.dataset.mover = players.at(-1);
      counts.forEach((count, player) => {
        setText(count, `${names[player]} ${cells.filter((mark) => mark === player + 1).length}`);
      });
    },
  };
}

function backdrop({ size, centres, corners, frame, edges, labels }) {
  const polygon = (className, points) => svg("polygon", { class: className, points: points.join(" ") });
  return svg(
    "svg",
    { viewBox: `0 0 ${size.join(" ")}`, "aria-hidden": true },
    polygon("frame", frame),
    ...edges.map(([player, points]) => polygon(`edge player-${player}`, points)),
    ...centres.map(([x, y]) =>
      polygon(
        "field",
        corners.map(([across, down]) => [x + across, y + down]),
      ),
    ),
    ...labels.map(([text, [x, y]]) => svg("text", { x, y }, text)),
  );
}

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}
