// The View: a client's copy of all that its player has been told, kept current by frames.

import { decode, encode } from "./bincode.js";
import { BitReader } from "./bits.js";
import { Actor } from "./sight.js";
import { variant, variantName } from "./variant.js";

/** @import { Fact, Part, Seat, Setting } from "./wire.js" */

const FNV_START = 0x811c9dc5;
/** @type {(hash: number, word: number) => number} */
const fnv = (hash, word) => Math.imul(hash ^ word, 0x01000193);

export class View {
  /** The map and the catalogue, once the first frame has come. @type {Setting | undefined} */
  setting;
  /** The tick of the latest frame. */
  tick = 0;
  /** Whom the player controls. @type {Seat | null} */
  seat = null;
  /** The actors in sight, in the order that they entered. @type {Actor[]} */
  actors = [];
  /** What the side knows beyond its sight, by the JSON of each key. @type {Map<string, Fact>} */
  facts = new Map();
  /** The version of the latest change in knowledge. */
  version = 0;
  #lastEntered = 0;

  /**
   * The actor in sight with this label.
   * @param {number | undefined | null} label
   */
  actor(label) {
    return this.actors.find((actor) => actor.label === label);
  }

  /**
   * What is held by every fact of one sort, such as `known("Board")`.
   * @template {Fact extends infer F ? (F extends object ? keyof F : never) : never} Name
   * @param {Name} name
   */
  known(name) {
    return [...this.facts.values()].flatMap((fact) => {
      const held = variant(fact, name);
      return held === undefined ? [] : [held];
    });
  }

  /**
   * Seconds from a tick to the latest frame.
   * @param {number} tick
   */
  age(tick) {
    return Math.max(0, this.tick - tick) / (this.setting?.tick_rate ?? 1);
  }

  /**
   * Applies the body of the next frame, and returns its parts. After an error the copy is unusable.
   * @param {Uint8Array} frame
   * @returns {Part[]}
   */
  apply(frame) {
    const bits = new BitReader(frame);
    const gap = bits.number(1);
    if (gap === 0) this.#startAfresh(bits.number(0));
    this.tick += gap;
    this.#readSight(bits);
    /** @type {Part[]} */
    const parts = bits.aligned().length ? decode({ list: "Part" }, bits.aligned()) : [];
    for (const part of parts) this.#applyPart(part);
    this.#forget((fact) => (variant(fact, "Board")?.expires ?? Infinity) <= this.tick);
    return parts;
  }

  /** The hash that the server's mirror of this copy has. */
  hash() {
    let sum = 0;
    for (const actor of this.actors) {
      const { label, kind, motion, action, shown, amounts, details } = actor;
      const { x, y } = actor.positionAt(this.tick);
      const words = [label, x, y, kind, motion.heading, motion.speed, action, shown, ...amounts];
      sum += [...words, ...(details ? encode("Details", details) : [])].reduce(fnv, FNV_START);
    }
    for (const fact of this.facts.values()) sum += encode("Fact", fact).reduce(fnv, FNV_START);
    return sum >>> 0;
  }

  /** @param {number} tick */
  #startAfresh(tick) {
    Object.assign(this, new View(), { tick });
    this.#lastEntered = 0;
  }

  /** @param {BitReader} bits */
  #readSight(bits) {
    const left = new Set();
    for (let index = -1, step; (step = bits.number(1)) > 0;) {
      const held = this.actors[(index += step)];
      if (!held) throw new Error("a change names no held actor");
      if (!held.readChange(bits, this.tick)) left.add(held);
    }
    if (left.size) this.actors = this.actors.filter((actor) => !left.has(actor));
    while (bits.flag()) {
      const actor = new Actor((this.#lastEntered += bits.signed(0) + 1));
      actor.readEntry(bits, this.tick);
      this.actors.push(actor);
    }
  }

  /** @param {Part} part */
  #applyPart(part) {
    this.setting = variant(part, "Setting") ?? this.setting;
    if (variantName(part) === "Seat") this.seat = variant(part, "Seat") ?? null;
    const knowledge = variant(part, "Knowledge");
    if (!knowledge) return;
    this.version = knowledge.version;
    if (knowledge.clear_board) this.#forget((fact) => "Board" in fact);
    for (const [key, fact] of knowledge.changes) {
      if (fact) this.facts.set(JSON.stringify(key), fact);
      else this.facts.delete(JSON.stringify(key));
    }
  }

  /** @param {(fact: Fact) => boolean} isGone */
  #forget(isGone) {
    for (const [key, fact] of this.facts) if (isGone(fact)) this.facts.delete(key);
  }
}
