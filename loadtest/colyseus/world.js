// The meadow and swarm worlds, with the numbers of their world files, as a Colyseus game.
//
// Motion is worked out in typed arrays, and only what changes is written to the schema.

import { Encoder, StateView } from "@colyseus/schema";
import { Grid } from "./grid.js";
import { Actor, Memory, State, digest } from "./state.js";

/** @typedef {{ world: "meadow" | "swarm", players: number, seed: number }} Setup */
/** @typedef {{ id: number, view: any, seen: number[], memory: import("./state.js").Recall }} Player */

export const TICK_MS = 50;
const ACTORS_PER_PLAYER = 10;
const SQUARE_METRES_PER_PLAYER = 4000;
const UNITS_PER_METRE = 16;
const METRES_PER_TICK = (3 * TICK_MS) / 1000;
const SIGHT_METRES = 80;
const PLACES = 16;
const RESTING_SHARE = 0.3;
const TICKS_PER_DRAW = { meadow: 40, swarm: 1 };
const TICKS_PER_HEALTH = 200;
const TICKS_PER_RUMOUR = 60;
const STEPS = [Math.cos, Math.sin].map((part) =>
  Float64Array.from({ length: 256 }, (_, heading) => METRES_PER_TICK * part((heading * Math.PI) / 128)),
);

/** A course is a heading from 0 to 255, or this. */
export const REST = -1;

/**
 * A seeded stand-in for `Math.random`.
 * @param {number} seed
 */
export function seededRandom(seed) {
  const state = Int32Array.of(Math.imul(seed, 0x9e3779b1) | 1);
  return () => {
    state[0] ^= state[0] << 13;
    state[0] ^= state[0] >>> 17;
    state[0] ^= state[0] << 5;
    return (state[0] >>> 0) / 2 ** 32;
  };
}

/** @param {() => number} random */
export function drawCourse(random) {
  return random() < RESTING_SHARE ? REST : Math.floor(random() * 256);
}

export class World {
  state = new State({ tick: 0 });
  /** @type {Player[]} */
  players = [];
  #stamp = 0;

  /** @param {Setup} setup */
  constructor({ world, players, seed }) {
    const count = players * ACTORS_PER_PLAYER;
    this.side = Math.sqrt(players * SQUARE_METRES_PER_PLAYER);
    if (this.side * UNITS_PER_METRE >= 2 ** 16) throw new Error("the world is too wide for 16-bit positions");
    // Every view's patch for a tick goes into one buffer, which Colyseus asks to be told the size of.
    Encoder.BUFFER_SIZE = Math.max(players, 16) * 4096;
    this.drawChance = 1 / TICKS_PER_DRAW[world];
    this.random = seededRandom(seed);
    this.xs = Float64Array.from({ length: count }, () => this.random() * this.side);
    this.ys = Float64Array.from({ length: count }, () => this.random() * this.side);
    this.courses = new Int16Array(count);
    this.stamps = new Float64Array(count);
    this.grid = new Grid(this.side, SIGHT_METRES, this.xs, this.ys);
    /** @type {import("./state.js").Look[]} */
    this.actors = [];
    for (let id = 0; id < count; id++) {
      this.actors.push(new Actor({ kind: id < players ? 1 : 0, x: 0, y: 0, heading: 0, health: 100 }));
      this.state.actors.set(String(id), this.actors[id]);
      this.steer(id, drawCourse(this.random));
      this.#place(id);
    }
  }

  /** Gives a new player the next actor, a memory and a view. */
  join() {
    const id = this.players.length;
    const memory = new Memory();
    for (let slot = 0; slot < PLACES; slot++) this.#hearRumour(memory, slot);
    this.state.memories.set(String(id), memory);
    const player = { id, view: new StateView(), seen: [], memory };
    player.view.add(memory);
    this.players.push(player);
    return player;
  }

  /**
   * @param {number} id
   * @param {number} course
   */
  steer(id, course) {
    this.courses[id] = course;
    if (course !== REST) this.actors[id].heading = course;
  }

  simulate() {
    const { random } = this;
    this.state.tick++;
    for (let id = 0; id < this.actors.length; id++) {
      if (random() < this.drawChance) this.steer(id, drawCourse(random));
      if (this.courses[id] !== REST) this.#walk(id);
      if (random() < 1 / TICKS_PER_HEALTH) this.actors[id].health = 1 + Math.floor(random() * 100);
    }
    for (const { memory } of this.players) {
      if (random() < 1 / TICKS_PER_RUMOUR) this.#hearRumour(memory, Math.floor(random() * PLACES));
    }
  }

  /** Tells each view of the actors that came into sight or left it, and of no others. */
  updateViews() {
    const { stamps, actors } = this;
    this.grid.rebuild();
    for (const player of this.players) {
      const seen = this.grid.seenBy(player.id);
      const before = ++this.#stamp;
      const now = ++this.#stamp;
      for (const id of player.seen) stamps[id] = before;
      for (const id of seen) {
        if (stamps[id] !== before) player.view.add(actors[id]);
        stamps[id] = now;
      }
      for (const id of player.seen) if (stamps[id] !== now) player.view.remove(actors[id]);
      player.seen = seen;
    }
  }

  /**
   * The digest of what a player should hold.
   * @param {Player} player
   * @param {number[]} seen
   */
  truth(player, seen = player.seen) {
    return digest(
      seen.map((id) => [id, this.actors[id]]),
      [player.memory],
    );
  }

  /** @param {number} id */
  #walk(id) {
    const course = this.courses[id];
    const x = this.xs[id] + STEPS[0][course];
    const y = this.ys[id] + STEPS[1][course];
    if (x < 0 || y < 0 || x >= this.side || y >= this.side) return this.steer(id, (course + 128) % 256);
    this.xs[id] = x;
    this.ys[id] = y;
    this.#place(id);
  }

  /** @param {number} id */
  #place(id) {
    this.actors[id].x = Math.floor(this.xs[id] * UNITS_PER_METRE);
    this.actors[id].y = Math.floor(this.ys[id] * UNITS_PER_METRE);
  }

  /**
   * @param {import("./state.js").Recall} memory
   * @param {number} slot
   */
  #hearRumour(memory, slot) {
    const coordinate = () => Math.floor(this.random() * this.side * UNITS_PER_METRE);
    memory.places.set(String(slot), coordinate() * 2 ** 16 + coordinate());
  }
}
