// The Game: the client, and what the page keeps beside it.

import { METRE, distance, variant } from "/sdk/index.js";

import { Belief } from "../belief.js";
import { toast } from "../dom.js";
import { record, sentence } from "../words.js";

/** @import { Client } from "/sdk/index.js" */
/** @import { Event, Order, Part, Position } from "/sdk/wire.js" */
/** @typedef {{ text: string, order: Order }} Offer Something that the player could do now. */

const MAX_JOURNAL_ROWS = 40;
/** Things this near are offered. Whether they are within reach is the server's to say. */
const NEARBY = 3 * METRE;

export class Game {
  /** @type {Belief | undefined} */
  belief;
  /** Newest first. @type {{ tick: number, text: string, count: number, tone: string }[]} */
  journal = [];
  /** The label of the actor that abilities are aimed at. @type {number | undefined} */
  target;
  /** @type {Position | undefined} */
  destination;
  /** Blows just dealt, for the picture. @type {{ label: number, at: number }[]} */
  hits = [];
  isChoosingRole = false;
  hasSteered = false;

  /** @param {Client} client */
  constructor(client) {
    this.client = client;
  }

  /** @param {Part[]} parts */
  handleFrame(parts) {
    const { setting, tick, facts } = this.client.view;
    if (!setting) return;
    const isStale = parts.some((part) => "Knowledge" in part || "Setting" in part);
    if (!this.belief || isStale || this.belief.entries.length)
      this.belief = new Belief(setting, tick, [...facts.values()]);
    this.belief.tick = tick;
    if (!this.client.view.actor(this.target)) this.target = undefined;
    for (const part of parts) {
      if ("Event" in part) this.#witness(part.Event);
      if ("Gap" in part) this.#write("Some of the journal was lost while this page was behind", "faint");
    }
  }

  /**
   * Gives an order, shows any refusal, and says whether it was carried out.
   * @param {Order} order
   */
  async give(order) {
    const fate = await this.client.order(order);
    const refusal = variant(fate, "Err");
    if (refusal) {
      toast(sentence(refusal.text));
      this.#write(`Refused: ${refusal.text}`, "bad");
    }
    return Boolean(variant(fate, "Ok"));
  }

  /** @param {Order} order */
  steer(order) {
    this.destination = variant(order, "GoTo");
    this.hasSteered = true;
    return this.give(order);
  }

  /** @param {string} role */
  async take(role) {
    this.destination = undefined;
    if (await this.give({ Take: { role } })) this.isChoosingRole = false;
  }

  /** The own actor's abilities, aimed at the target if there is one. @returns {Offer[]} */
  abilities() {
    const [own, catalogue] = [this.client.ownActor, this.client.view.setting?.catalogue];
    if (!own || !catalogue) return [];
    const target = this.target === undefined ? "Auto" : { Actor: this.target };
    return catalogue.kinds[own.kind].abilities.map((ability) => ({
      text: sentence(catalogue.abilities[ability].name),
      order: { Act: { ability, target } },
    }));
  }

  /** What can be done with the doors and things nearby, with the target, and about open choices. */
  offers() {
    const { belief, client } = this;
    const here = client.ownActor?.positionAt(client.view.tick);
    /** @type {Offer[]} */
    const offers = [];
    if (!belief || !here) return offers;
    for (const { actor, name: choice, options } of belief.choices) {
      for (const option of options)
        offers.push({ text: `${sentence(choice)}: ${option}`, order: { Choose: { actor, choice, option } } });
    }
    for (const [id, state] of belief.doors) {
      const door = belief.setting.map.layout.doors[id];
      if (!door?.shuts || distance(here, door.at) > NEARBY) continue;
      offers.push(
        state === "Open"
          ? { text: "Shut door", order: { Crew: { Shut: id } } }
          : { text: "Open door", order: { Crew: { Open: id } } },
      );
    }
    for (const [label, { sort, at, last_seen }] of belief.trackers) {
      if (sort === "Enemy" || last_seen !== null || distance(here, at) > NEARBY) continue;
      const verb = { Item: "Take", Container: "Search", Station: "Use" }[sort];
      offers.push({
        text: `${verb} ${this.nameOf(label)}`,
        order: /** @type {Order} */ ({ Crew: { [verb]: label } }),
      });
    }
    const party = client.view.actor(this.target)?.details?.member_of;
    if (party && belief.party && party !== belief.party.name)
      offers.push({ text: `Join ${party}`, order: { Guild: { JoinParty: party } } });
    return offers;
  }

  /** @param {number | null} label */
  nameOf(label) {
    const { view } = this.client;
    const actor = view.actor(label);
    if (!actor) return "something unseen";
    return label === view.seat?.actor
      ? "you"
      : (actor.details?.name ?? view.setting?.catalogue.kinds[actor.kind].name ?? "");
  }

  /** @param {Event} event */
  #witness({ subject, other, what }) {
    const [who, whom] = [this.nameOf(subject), other === null ? "" : this.nameOf(other)];
    const ability = (/** @type {number} */ index) =>
      this.client.view.setting?.catalogue.abilities[index]?.name;
    const tone = who === "you" || whom === "you" ? "own" : "";
    if (what === "Born") return this.#write(`${who} born${whom && ` to ${whom}`}`, tone);
    if (what === "Died") return this.#write(`${who} died${whom && `, killed by ${whom}`}`, "bad");
    if ("Used" in what)
      return this.#write(`${who}: ${ability(what.Used)}${whom && ` → ${whom}`}`, tone || "faint");
    if ("Hit" in what) {
      this.hits = [...this.hits.slice(-15), { label: subject ?? 0, at: performance.now() }];
      // The doer's own row says the same, unless the doer is out of sight.
      if (!this.client.view.actor(other))
        this.#write(`${who}: hit by ${ability(what.Hit)} from out of sight`, tone);
    }
    if ("Custom" in what) this.#write(`${subject === null ? "" : `${who} · `}${record(what.Custom)}`, tone);
    if ("Announcement" in what) {
      toast(what.Announcement, "good");
      this.#write(`Operator: ${what.Announcement}`, "own");
    }
  }

  /**
   * A row that repeats a recent one is counted into it, so that a grazing herd does not drown the rest.
   * @type {(text: string, tone: string) => void}
   */
  #write(text, tone) {
    const index = this.journal.slice(0, 6).findIndex((row) => row.text === sentence(text));
    const [earlier] = index < 0 ? [] : this.journal.splice(index, 1);
    this.journal.unshift({
      tick: this.client.view.tick,
      text: sentence(text),
      count: (earlier?.count ?? 0) + 1,
      tone,
    });
    this.journal.splice(MAX_JOURNAL_ROWS);
  }
}
