// What Colyseus synchronises, and the digest by which a client's copy is compared with the truth.

import { schema, t } from "@colyseus/schema";

/** @typedef {{ kind: number, x: number, y: number, heading: number, health: number }} Look */
/** @typedef {{ places: Map<string, number> }} Recall Each place is a 16-bit x and y in one number. */
/** @typedef {{ tick: number, actors?: Map<string, Look>, memories?: Map<string, Recall> }} Copy */

/** Positions are in sixteenths of a metre. */
export const Actor = schema(
  { kind: t.uint8(), x: t.uint16(), y: t.uint16(), heading: t.uint8(), health: t.uint8() },
  "Actor",
);
export const Memory = schema({ places: t.map("uint32") }, "Memory");
export const State = schema(
  { tick: t.uint16(), actors: t.map(Actor).view(), memories: t.map(Memory).view() },
  "State",
);

/** Message types. Numbers are shorter on the wire than names. */
export const ORDER = 0;
export const DIGEST = 1;

/**
 * A hash of all that a player knows, whatever the order of the actors.
 * @param {Iterable<[string | number, Look]>} actors
 * @param {Iterable<Recall>} memories
 */
export function digest(actors, memories) {
  let sum = 0;
  for (const [id, { kind, x, y, heading, health }] of actors) {
    sum += hash([Number(id), kind, x, y, heading, health]);
  }
  for (const { places } of memories) {
    for (const [slot, place] of places) sum += hash([Number(slot), place]);
  }
  return sum >>> 0;
}

/** @param {Copy} copy */
export function digestOfCopy(copy) {
  return digest(copy.actors?.entries() ?? [], copy.memories?.values() ?? []);
}

/** @param {Iterable<number>} numbers */
function hash(numbers) {
  let state = 1;
  for (const number of numbers) state = Math.imul(state ^ (state >>> 15) ^ number, 0x9e3779b1);
  return state >>> 0;
}
