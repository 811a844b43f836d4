// The shapes of envs/shapes.py as SVG elements. A text only ever becomes a text node, and a colour is always #rrggbb.

const FONT_SIZE = 16; // a text is scaled from this, since browsers are poor at very small or large fonts

export function svgElement(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const middleOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

/** With no colours. That of a text is its box. */
export function shapeOutline({ kind, box, points, round = 0 }) {
  const [left, top, right, bottom] = box;
  const [cx, cy] = middleOf(box);
  if (kind === "circle") return svgElement("circle", { cx, cy, r: cx - left });
  if (points) return svgElement(kind === "line" ? "polyline" : "polygon", { points: points.join(" ") });
  return svgElement("rect", { x: left, y: top, width: right - left, height: bottom - top, rx: round });
}

export function svgText({ text, at, size, align = "middle" }) {
  const transform = `translate(${at}) scale(${size / FONT_SIZE})`;
  return svgElement("text", { transform, "font-size": FONT_SIZE, "text-anchor": align }, text);
}

export function paintedShape(shape) {
  const isText = shape.kind === "text";
  const made = isText ? svgText(shape) : shapeOutline(shape);
  made.setAttribute("fill", (isText ? shape.ink : shape.fill) ?? "none");
  made.setAttribute("stroke", shape.stroke ?? "none");
  made.setAttribute("stroke-width", shape.thickness ?? 0);
  return made;
}

/** A small label on the lower edge of a shape, or in the middle of a line, and within the `frame`'s sides. */
export function shapeBadge({ kind, box }, text, unit, [left, , right]) {
  const [across, down] = middleOf(box);
  const width = unit * (0.62 * text.length + 0.7);
  const x = Math.min(Math.max(across, left + width / 2), right - width / 2);
  const y = kind === "line" ? down : Math.max(down, box[3] - 0.3 * unit);
  const pill = svgElement("rect", { x: x - width / 2, y: y - 0.6 * unit, width, height: 1.2 * unit, rx: 0.6 * unit });
  return svgElement("g", { class: "badge" }, pill, svgText({ text, at: [x, y], size: unit }));
}
