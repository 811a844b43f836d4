// Writing a state down as a fixed number of slots. It is envs/encoding/parts.py, which explains each kind of part.
//
// A part is {size, write}. `write` takes an unpacked value, and gives so many numbers.

import { Group, hashOfBytes, hashOfValue, isNumber, isSorted, pythonText, unpackValue } from "./python_values.js";

const ABSENT = -0.4321;
const SPARE = 4;
const FAINT = 2 ** -24;
const LARGEST = 2 ** 24;
const MISSING = Symbol("missing");

/** Gives encode(state or view, seat). `stored` is the run's encoding. */
export function makeEncoder({ players, layout }) {
  const parts = Array.from({ length: players }, (_, seat) => makePart(layout, seat));
  return (state, seat) => [...slotsOf(parts[seat], state), seat];
}

function makePart(layout, seat) {
  const makers = { atom: atomPart, bits: bitsPart, row: rowPart, table: tablePart, pile: pilePart, either: eitherPart };
  return makers[layout.part](layout, seat);
}

const absentSlots = (size) => Array(size).fill(ABSENT);
const slotsOf = (part, value) => (value === MISSING ? absentSlots(part.size) : part.write(unpackValue(value)));

function unknownSlots(found, size, knownTexts = 0) {
  const first = found === null ? ABSENT - 1 : ABSENT - 1.5 - knownTexts - SPARE * hashOfValue(found);
  return [first, ...absentSlots(size - 1)];
}

/** A class of the port may stand for a dataclass, or for any other class, whose kind has one more word. */
const isOfKind = (found, kind) => found instanceof Group && [found.kind, `${found.kind} object`].includes(kind);

/** A part for groups of the layout's kind. `writeGroup` is given their contents. */
function groupPart({ kind }, size, writeGroup) {
  function write(found) {
    if (isOfKind(found, kind)) return writeGroup(found.contents);
    if (typeof found === "string" && kind === "text") return writeGroup([...found]);
    return unknownSlots(found, size);
  }
  return { size, write };
}

function withinRange(number) {
  const size = number < 0 ? -number : number;
  if (size <= LARGEST) return Number(number);
  const digits = size.toString(2).split(".")[0].length;
  return Math.sign(Number(number)) * LARGEST * (digits + hashOfValue(number));
}

function atomPart({ texts, players, signed }, seat) {
  function write(given) {
    const found = players.includes(given) ? players.at(players.indexOf(given) - seat) : given;
    if (isNumber(found)) return [withinRange(signed && seat && found ? -found : found)];
    return texts.includes(found) ? [ABSENT - 2 - texts.indexOf(found)] : unknownSlots(found, 1, texts.length);
  }
  return { size: 1, write };
}

function bitsPart({ bits }) {
  function write(found) {
    if (!(Number.isInteger(found) || typeof found === "bigint")) return unknownSlots(found, bits + 2);
    const whole = BigInt(found);
    const ones = whole.toString(2).split("1").length - 1;
    const each = Array.from({ length: bits }, (_, bit) => Number((whole >> BigInt(bit)) & 1n));
    return [ones, ...each, withinRange(whole >> BigInt(bits))];
  }
  return { size: bits + 2, write };
}

/** What a row and a table share. With a `turn`, the seat's own block of entries comes first. */
function entriesOf({ layouts, uses, turn }, seat) {
  const parts = layouts.map((layout) => makePart(layout, seat));
  const order = [...uses.keys()];
  if (turn) {
    const earlierSeats = order.splice(turn.start, turn.block * seat);
    order.splice(turn.start + turn.block * (turn.players - seat), 0, ...earlierSeats);
  }
  return {
    size: uses.reduce((sum, use) => sum + parts[use].size, 0),
    write: (entries) => order.flatMap((place) => slotsOf(parts[uses[place]], entries[place])),
  };
}

function rowPart(layout, seat) {
  const entries = entriesOf(layout, seat);
  const { length } = layout.uses;
  return groupPart(layout, entries.size + 1, (contents) => {
    const beyond = contents.slice(length);
    const more = beyond.length && beyond.length + hashOfValue(layout.kind === "text" ? beyond.join("") : beyond);
    return [...entries.write([...contents, ...Array(length).fill(MISSING)]), more];
  });
}

function tablePart(layout, seat) {
  const { kind, keys } = layout;
  const entries = entriesOf(layout, seat);
  const listsPairs = kind === "sequence" || kind === "set";
  const spare = listsPairs || kind === "dict" ? SPARE : 1;
  const places = new Map(keys.map((key, place) => [key, place]));
  return groupPart(layout, entries.size + spare, (contents) => {
    const pairs = listsPairs ? asPairs(contents, kind) : contents;
    if (!pairs) return unknownSlots(new Group(kind, contents), entries.size + spare);
    const values = keys.map(() => MISSING);
    const strays = [];
    for (const [key, value] of pairs) {
      const place = places.get(pythonText(key));
      if (place === undefined) strays.push([key, value]);
      else values[place] = value;
    }
    return [...entries.write(values), ...straySlots(strays, spare)];
  });
}

/** Nothing, if they are not like a dict after all. */
function asPairs(contents, kind) {
  const groups = contents.map(unpackValue);
  if (!groups.every((group) => group?.kind === "sequence" && group.contents.length === 2)) return undefined;
  const keys = groups.map((group) => group.contents[0]);
  const areDistinct = new Set(keys.map(pythonText)).size === keys.length;
  return areDistinct && (kind === "set" || isSorted(keys)) ? groups.map((group) => group.contents) : undefined;
}

function straySlots(strays, spare) {
  const slots = Array(spare).fill(0);
  for (const [key, value] of strays) {
    const amount = isNumber(unpackValue(value)) ? withinRange(unpackValue(value)) : 0;
    slots[Math.floor(spare * hashOfValue(key))] += 1 + amount + hashOfValue([key, value]);
  }
  return slots;
}

const bytesOf = (slots) => new Uint8Array(Float32Array.from(slots).buffer);

/** Text that is in the order of the slots' bytes. */
const byteText = (slots) => String.fromCharCode(...bytesOf(slots));

function pilePart(layout, seat) {
  const { kind, traits, first, last } = layout;
  const item = makePart(layout.item, seat);
  const members = new Map(layout.members.map((slots, place) => [byteText(slots), place]));

  function countsOf(items) {
    const counts = Array(members.size + SPARE).fill(0);
    for (const slots of items) {
      counts[members.get(byteText(slots)) ?? members.size + Math.floor(SPARE * hashOfBytes(bytesOf(slots)))] += 1;
    }
    return counts;
  }

  const firstOf = (items, count) => [...items, ...Array(count).fill(absentSlots(item.size))].slice(0, count).flat();
  const size = 2 + members.size + SPARE + traits.length + (first + last) * item.size;
  return groupPart(layout, size, (contents) => {
    const items = contents.map((each) => slotsOf(item, each));
    if (kind === "set") items.sort((a, b) => (byteText(a) < byteText(b) ? -1 : 1));
    const counts = countsOf(items);
    const having = traits.map(([slot, value]) => items.filter((slots) => Math.fround(slots[slot]) === value).length);
    const countsSayAll = !counts.slice(members.size).some(Boolean) && (kind === "set" || isSorted(contents));
    const rest = items.length <= first + last || countsSayAll ? 0 : FAINT * hashOfBytes(bytesOf(items.flat()));
    return [items.length, ...counts, ...having, ...firstOf(items, first), ...firstOf(items.toReversed(), last), rest];
  });
}

function eitherPart({ forms }, seat) {
  const parts = forms.map((layout) => makePart(layout, seat));
  function write(found) {
    const place = forms.findIndex(({ kind }) => (kind ? isOfKind(found, kind) : !(found instanceof Group)));
    const chosen = Math.max(place, 0);
    return parts.flatMap((part, i) => (i === chosen ? part.write(found) : absentSlots(part.size)));
  }
  return { size: parts.reduce((sum, part) => sum + part.size, 0), write };
}
