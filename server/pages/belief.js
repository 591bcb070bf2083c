// A Belief: one side's facts, sorted by what they are about, for the map and the panels of both pages.

import { variant } from "/sdk/index.js";

/** @import { Fact, Setting } from "/sdk/wire.js" */

export class Belief {
  /**
   * @param {Setting} setting
   * @param {number} tick
   * @param {Fact[]} facts
   */
  constructor(setting, tick, facts) {
    const crew = facts.map((fact) => variant(fact, "Crew"));
    this.setting = setting;
    this.tick = tick;
    this.places = facts.flatMap((fact) => variant(fact, "Place") ?? []);
    this.entries = facts
      .flatMap((fact) => variant(fact, "Board") ?? [])
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    this.notes = facts.flatMap((fact) => variant(fact, "Note") ?? []);
    this.choices = facts.flatMap((fact) => variant(fact, "Choice") ?? []);
    this.party = facts.flatMap((fact) => variant(fact, "Party") ?? []).at(0);
    this.trackers = toMap(crew.map((fact) => variant(fact, "Tracker")));
    this.rooms = toMap(crew.map((fact) => variant(fact, "Room")));
    this.doors = toMap(crew.map((fact) => variant(fact, "Door")));
  }

  /**
   * Seconds since a tick.
   * @param {number} tick
   */
  age(tick) {
    return Math.max(0, this.tick - tick) / this.setting.tick_rate;
  }

  /**
   * The party that is believed to hold a quest.
   * @param {string} quest
   */
  claimant(quest) {
    return variant(this.entries.find(({ key }) => key === `claim:${quest}`)?.payload, "Claim")?.party;
  }
}

/**
 * @template T
 * @param {([number, T] | undefined)[]} pairs
 */
const toMap = (pairs) => new Map(pairs.filter((pair) => pair !== undefined));
