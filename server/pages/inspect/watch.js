// The Watch: whom and what the operator has chosen to look at, and the calls that fetch it.

import { distance } from "/sdk/index.js";

import { Belief } from "../belief.js";
import { call } from "./api.js";

/** @import { Setting } from "/sdk/wire.js" */
/** @import { Log, Roll, Scene, Side, Status, Subject } from "./api.js" */
/**
 * @typedef {object} Sight All that one round of calls brought.
 * @property {Status} status
 * @property {Setting} setting
 * @property {Scene} scene
 * @property {Subject | undefined} subject
 * @property {Belief | undefined} belief
 * @property {Log | undefined} log
 * @property {{ sides: Side[], guilds: string[], roll: Roll }} lists
 */

/** Lists can be long and change slowly. */
const LISTS_INTERVAL_MS = 1000;

export class Watch {
  /** The id of the chosen actor. @type {number | undefined} */
  chosen;
  /** The guild whose log is shown. @type {string | undefined} */
  guild;
  /** @type {{ epoch: number, tick: number, setting: Setting } | undefined} */
  #world;
  /** @type {Sight["lists"] | undefined} */
  #lists;
  #listedAt = 0;

  /**
   * @param {Record<string, number>} area
   * @returns {Promise<Sight>}
   */
  async look(area) {
    /** @type {Status} */
    const status = await call("status");
    const setting = await this.#setting(status);
    const lists = await this.#currentLists();
    const query = new URLSearchParams(Object.entries(area).map(([edge, at]) => [edge, String(at)]));
    const asked = this.chosen;
    /** @type {[Scene, Subject | undefined]} */
    const [scene, subject] = await Promise.all([
      call(`actors?${query}`),
      asked === undefined ? undefined : call(`actors/${asked}`),
    ]);
    if (!subject && this.chosen === asked) this.chosen = suggest(setting, scene, lists.sides);
    const belief = subject && new Belief(setting, subject.tick, subject.facts);
    this.guild = belief?.party?.guild ?? lists.guilds.find((name) => name === this.guild) ?? lists.guilds[0];
    const log = this.guild && (await call(`guilds/${encodeURIComponent(this.guild)}`));
    return { status, setting, scene, subject, belief, log, lists };
  }

  /** @param {Status} status */
  async #setting({ setting_epoch: epoch, ticks: tick }) {
    // A count of ticks that has gone back means that the server was started again.
    const isCurrent = this.#world?.epoch === epoch && this.#world.tick <= tick;
    this.#world = { epoch, tick, setting: (isCurrent && this.#world?.setting) || (await call("setting")) };
    return this.#world.setting;
  }

  async #currentLists() {
    if (!this.#lists || performance.now() > this.#listedAt + LISTS_INTERVAL_MS) {
      const [sides, guilds, roll] = await Promise.all([call("sides"), call("guilds"), call("players")]);
      [this.#lists, this.#listedAt] = [{ sides, guilds, roll }, performance.now()];
    }
    return this.#lists;
  }
}

/**
 * Somebody to begin with: a party or a crew where they are most of the life, or else the creature
 * nearest to the middle of what is in view.
 * @type {(setting: Setting, scene: Scene, sides: Side[]) => number | undefined}
 */
function suggest({ catalogue }, { actors }, sides) {
  const alive = actors
    .filter(([, kind]) => catalogue.kinds[kind]?.sight > 0)
    .map(([id, , x, y]) => ({ id, x, y }));
  const members = new Set(sides.flatMap((side) => side.members));
  const first = sides.flatMap((side) => side.members).find((member) => alive.some(({ id }) => id === member));
  if (first !== undefined && members.size * 4 >= alive.length) return first;
  const mean = (/** @type {"x" | "y"} */ axis) =>
    alive.reduce((sum, actor) => sum + actor[axis], 0) / alive.length;
  const middle = { x: mean("x"), y: mean("y") };
  return alive.sort((a, b) => distance(a, middle) - distance(b, middle))[0]?.id;
}
