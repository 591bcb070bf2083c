// Where to draw each actor between frames, and the player's own ahead of the server.

import { METRE, advance, distance, headingTo, walk } from "./motion.js";
import { variant, variantName } from "./variant.js";

/** @import { Map as WorldMap, Motion, Order, Position } from "./wire.js" */
/** @import { Actor } from "./sight.js" */
/** @import { View } from "./view.js" */
/** @typedef {{ order: Order, at: number }} Sent An order, and the time at which it was given. */

/** A frame comes at least once a second. Any later than this and the picture stands still. */
const MAX_QUIET_MS = 1250;
/** The share of a frame's lateness that the clock gives way by. */
const YIELD = 0.05;
/** A correction shrinks to about a third in this time. */
const FADE_MS = 100;
/** A larger difference is a leap, such as a switch of actor, and is shown at once. */
const MAX_CORRECTION = 4 * METRE;
const MAX_LEAD_MS = 500;
/** The weight of each new answer in the average delay. */
const LEAD_GAIN = 0.1;
const STEERING = ["Walk", "GoTo", "Stop", "Auto", "Take", "Release"];

export class Prediction {
  #view;
  #unanswered;
  /** The latest frame, and how far past it the picture was on its arrival. */
  #clock = { tick: 0, at: 0, ticksAhead: -1 };
  /** @type {number | undefined} */
  #leadMs;
  /** The last steering order carried out. @type {Order} */
  #steering = "Auto";
  #correction = { x: 0, y: 0, at: 0 };

  /**
   * @param {View} view
   * @param {Map<number, Sent>} unanswered
   */
  constructor(view, unanswered) {
    this.#view = view;
    this.#unanswered = unanswered;
  }

  /**
   * Follows the earliest arrivals, one tick behind, so that no turn is ever overshot.
   * @type {(now: number, isRestart: boolean) => void}
   */
  handleFrame(now, isRestart) {
    const lateness = Math.max(0, this.#ticksPast(this.#view.tick, now) + 1);
    const isAfresh = isRestart || lateness > this.#ticksIn(500);
    this.#clock = { tick: this.#view.tick, at: now, ticksAhead: (isAfresh ? 0 : lateness * (1 - YIELD)) - 1 };
  }

  /** @type {(sent: Sent, now: number) => void} */
  handleDone({ order, at }, now) {
    const delay = Math.min(now - at, MAX_LEAD_MS);
    this.#leadMs ??= delay;
    this.#leadMs += (delay - this.#leadMs) * LEAD_GAIN;
    if (STEERING.includes(variantName(order))) this.#steering = order;
  }

  /**
   * Keeps the player's actor where it was drawn before the latest frame, for a moment.
   * @type {(drawn: Position | undefined, now: number) => void}
   */
  correct(drawn, now) {
    this.#correction = { x: 0, y: 0, at: now };
    const due = this.ownPosition(now);
    if (drawn && due && distance(drawn, due) < MAX_CORRECTION) {
      this.#correction = { x: drawn.x - due.x, y: drawn.y - due.y, at: now };
    }
  }

  /** @type {(actor: Actor, now: number) => Position} */
  position(actor, now) {
    return advance(actor.position, actor.motion, this.#ticksPast(actor.since, now));
  }

  /**
   * Where the player's actor is, given the orders that the server has yet to answer.
   * @type {(now: number) => Position | undefined}
   */
  ownPosition(now) {
    const { seat, setting, tick } = this.#view;
    const actor = this.#view.actor(seat?.actor);
    if (!seat || !setting || !actor) return undefined;
    const end = this.#ticksPast(tick, now) + this.#ticksIn(this.#leadMs ?? 0);
    const turns = [...this.#unanswered.values()].filter(({ order }) => STEERING.includes(variantName(order)));
    // The motion in frames loses a walk's heading while the actor slides along a wall.
    const isWalking = variantName(this.#steering) === "Walk" && actor.motion.speed > 0 && !seat.automatic;
    /** @type {Order} */
    let course = isWalking ? this.#steering : "Auto";
    let at = advance(actor.positionAt(tick), actor.motion, Math.min(end, 0));
    let ticks = 0;
    for (const turn of [...turns, { order: course, at: now }]) {
      for (
        const until = end - this.#ticksIn(now - turn.at);
        ticks < until;
        ticks = Math.min(until, ticks + 1)
      ) {
        const from = { x: Math.round(at.x), y: Math.round(at.y) };
        at = advance(
          at,
          step(course, setting.map, from, seat.pace, actor.motion),
          Math.min(until - ticks, 1),
        );
      }
      course = turn.order;
    }
    const left = Math.exp(-Math.max(0, now - this.#correction.at) / FADE_MS);
    return { x: at.x + this.#correction.x * left, y: at.y + this.#correction.y * left };
  }

  /** @type {(tick: number, now: number) => number} */
  #ticksPast(tick, now) {
    const quietMs = Math.min(Math.max(0, now - this.#clock.at), MAX_QUIET_MS);
    return this.#clock.tick - tick + this.#clock.ticksAhead + this.#ticksIn(quietMs);
  }

  /** @param {number} ms */
  #ticksIn(ms) {
    return (ms * (this.#view.setting?.tick_rate ?? 0)) / 1000;
  }
}

/** @type {(course: Order, map: WorldMap, from: Position, pace: number, shown: Motion) => Motion} */
function step(course, map, from, pace, shown) {
  const [heading, place] = [variant(course, "Walk"), variant(course, "GoTo")];
  if (heading !== undefined) return walk(map, from, heading, pace);
  if (place)
    return walk(map, from, headingTo(from, place), Math.min(pace, Math.floor(distance(from, place))));
  if (course === "Stop" || shown.speed === 0) return { heading: 0, speed: 0 };
  const possible = walk(map, from, shown.heading, Math.max(pace, shown.speed));
  return { heading: possible.heading, speed: Math.min(possible.speed, shown.speed) };
}
