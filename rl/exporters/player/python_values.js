// A port's state as the Python value that it stands for, which is what envs/encoding/values.py reads.
//
//   an array                         a tuple or a list
//   a plain object                   a NamedTuple, with its fields in that order
//   a Set, or a Map                  a set, or a dict
//   an instance of a class           the dataclass of that name, with its fields in that order
//   null, true, a BigInt or text     None, True, a large int or text

import { blake2b } from "./blake2b.js";

/** A value that has parts. For a dict or a class, its `contents` are pairs of a key and a value. */
export class Group {
  constructor(kind, contents) {
    this.kind = kind;
    this.contents = contents;
  }

  get holdsPairs() {
    return this.kind !== "sequence" && this.kind !== "set";
  }
}

export const isNumber = (value) => typeof value === "number" || typeof value === "bigint";

/** A number, a text, null, or a `Group` whose contents are still as the rules made them. */
export function unpackValue(value) {
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return Number(value);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value instanceof Group) return value;
  if (value instanceof Set) return new Group("set", [...value]);
  if (value instanceof Map) return new Group("dict", [...value]);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return new Group("sequence", Array.from(value));
  if (value.constructor === Object) return new Group("sequence", Object.values(value));
  return new Group(value.constructor.name, Object.entries(value));
}

/** Python's `repr` of the frozen value. */
export function pythonText(value) {
  const found = unpackValue(value);
  if (found === null) return "None";
  if (typeof found === "string") return quotedText(found);
  if (!(found instanceof Group)) return `${found}`;
  const parts = found.contents.map((part) => (found.holdsPairs ? tupleText(part.map(pythonText)) : pythonText(part)));
  if (found.kind === "set" || found.kind === "dict") parts.sort();
  return `Group(kind=${quotedText(found.kind)}, contents=${tupleText(parts)})`;
}

const tupleText = (parts) => (parts.length === 1 ? `(${parts[0]},)` : `(${parts.join(", ")})`);

function quotedText(text) {
  const escaped = JSON.stringify(text).slice(1, -1);
  if (text.includes("'") && !text.includes('"')) return `"${escaped}"`;
  return `'${escaped.replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

/** Each is between 0 and 1. */
export const hashOfBytes = (bytes) => (blake2b(bytes) + 0.5) / 2 ** 32;
export const hashOfValue = (value) => hashOfBytes(new TextEncoder().encode(pythonText(value)));

export const isSorted = (items) => items.every((item, i) => i === 0 || pythonOrder(items[i - 1], item) <= 0);

/** Below 0, 0 or above 0, as Python compares them. NaN where it cannot. */
function pythonOrder(one, other) {
  const a = unpackValue(one);
  const b = unpackValue(other);
  if (a instanceof Group && b instanceof Group) {
    if (a.kind !== b.kind) return pythonOrder(a.kind, b.kind);
    const place = a.contents.findIndex((part, i) => pythonText(part) !== pythonText(b.contents[i]));
    if (place < 0 || place >= b.contents.length) return a.contents.length - b.contents.length;
    return pythonOrder(a.contents[place], b.contents[place]);
  }
  const areAlike = isNumber(a) ? isNumber(b) : typeof a === "string" && typeof b === "string";
  if (!areAlike) return NaN;
  return Number(a > b) - Number(a < b);
}
