// A seen Actor, and how a frame's bits change one.

import { decode, takePrefixed } from "./bincode.js";
import { advance } from "./motion.js";
import { MAX_FRAME_BYTES, MAX_POOLS } from "./wire.js";

/** @import { BitReader } from "./bits.js" */
/** @import { Details, Motion, Position } from "./wire.js" */

const [TURN, STOP, LEAVE] = [1, 2, 3];
const FIELD = { motion: 1, position: 2, action: 4, pools: 8, kind: 16, details: 32 };
/** The order of each field's number code. */
const ORDER = { speed: 8, nudge: 10, place: 21, index: 2, amount: 4 };

/** An actor in the player's sight. */
export class Actor {
  /** An index into the catalogue's kinds. */
  kind = 0;
  /** An index into the catalogue's actions. */
  action = 0;
  /** The tick at which it last changed. */
  since = 0;
  /** Where it was then. @type {Position} */
  position = { x: 0, y: 0 };
  /** @type {Motion} */
  motion = { heading: 0, speed: 0 };
  /** A bit for each pool that the player may see. */
  shown = 0;
  amounts = new Int32Array(MAX_POOLS);
  /** @type {Details | null} */
  details = null;
  /** Its latest speed above 0, at which a bare heading sets it off again. */
  #pace = 0;

  /** @param {number} label This connection's name for it. */
  constructor(label) {
    this.label = label;
  }

  /**
   * Where its motion has brought it by `tick`.
   * @param {number} tick
   */
  positionAt(tick) {
    return advance(this.position, this.motion, Math.max(0, tick - this.since));
  }

  /**
   * The amount of one of its kind's pools, unless that is private.
   * @param {number} index
   */
  pool(index) {
    return (this.shown >> index) & 1 ? this.amounts[index] : undefined;
  }

  /**
   * Applies one change, and returns false if the actor left sight.
   * @type {(bits: BitReader, tick: number) => boolean}
   */
  readChange(bits, tick) {
    // The code is up to three bits, and ends at its first one.
    const code = [TURN, STOP, LEAVE].find(() => bits.flag());
    if (code === LEAVE) return false;
    if (code === TURN) this.#move({ heading: bits.bits(8), speed: this.#pace }, tick);
    else if (code === STOP) this.#move({ heading: this.motion.heading, speed: 0 }, tick);
    else this.#readFields(bits, tick, ORDER.nudge);
    return true;
  }

  /** @type {(bits: BitReader, tick: number) => void} */
  readEntry(bits, tick) {
    this.#readFields(bits, tick, ORDER.place);
  }

  /** @type {(bits: BitReader, tick: number, positionOrder: number) => void} */
  #readFields(bits, tick, positionOrder) {
    const fields = bits.bits(6);
    const hasMotion = fields & FIELD.motion;
    this.#move(hasMotion ? { heading: bits.bits(8), speed: bits.number(ORDER.speed) } : this.motion, tick);
    if (fields & FIELD.position) {
      this.position.x = (this.position.x + bits.signed(positionOrder)) | 0;
      this.position.y = (this.position.y + bits.signed(positionOrder)) | 0;
    }
    if (fields & FIELD.action) this.action = bits.number(ORDER.index);
    const changedPools = fields & FIELD.pools ? bits.number(ORDER.index) : 0;
    for (let pool = 0; pool < MAX_POOLS; pool++) {
      if ((changedPools >> pool) & 1) this.amounts[pool] += bits.signed(ORDER.amount);
    }
    if (fields & FIELD.kind) {
      this.kind = bits.number(ORDER.index);
      this.shown = bits.number(ORDER.index);
    }
    if (fields & FIELD.details) {
      const message = takePrefixed(bits.aligned(), MAX_FRAME_BYTES);
      if (!message) throw new Error("the frame ends early");
      this.details = decode({ option: "Details" }, message.body);
      bits.resume(message.rest);
    }
  }

  /**
   * A frame's motion is the step taken in its own tick. Earlier steps followed the old motion.
   * @type {(motion: Motion, tick: number) => void}
   */
  #move(motion, tick) {
    this.position = advance(this.positionAt(tick - 1), motion, 1);
    this.motion = motion;
    this.#pace = motion.speed || this.#pace;
    this.since = tick;
  }
}
