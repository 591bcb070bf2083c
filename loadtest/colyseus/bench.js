// The twin of `hearsay bench`: a room's own serializer, with sends that go into memory.

import { ClientState, SchemaSerializer } from "@colyseus/core";
import { Decoder } from "@colyseus/schema";
import { percentiles, reply, request } from "./driver.js";
import { State, digestOfCopy } from "./state.js";
import { World } from "./world.js";

/** Clients read seldom, so that their copies stay out of the processor's cache in timed ticks. */
const TICKS_PER_READING = 20;
const INBOX_BYTES = 64 * 1024;

/** Stands in for a connection, and for the client at its far end. */
class Client {
  state = ClientState.JOINED;
  decoder = new Decoder(new State());
  // Patches are copied here, since keeping them would be work for the garbage collector.
  inbox = new Uint8Array(INBOX_BYTES);
  ends = [0];

  /** @param {import("./world.js").Player} player */
  constructor(player) {
    this.player = player;
    this.view = player.view;
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    const start = this.ends[this.ends.length - 1];
    this.inbox.set(bytes, start);
    this.ends.push(start + bytes.length);
  }

  /** Applies what has come, and says how many bytes that was. */
  read() {
    const { ends } = this;
    for (let index = 1; index < ends.length; index++) {
      // The first byte is the type of the message.
      this.decoder.decode(this.inbox.subarray(ends[index - 1], ends[index]), { offset: 1 });
    }
    this.ends = [0];
    return ends[ends.length - 1];
  }

  /** Compares the copy with the truth, found without the grid's cells or the view. */
  isRight() {
    const seen = [];
    for (let id = 0; id < world.actors.length; id++) if (world.grid.sees(this.player.id, id)) seen.push(id);
    return digestOfCopy(this.decoder.state) === world.truth(this.player, seen);
  }
}

/** @param {number} ticks */
function measure(ticks) {
  const [simulate, replicate] = /** @type {number[][]} */ ([[], []]);
  let bytes = 0;
  for (let tick = 1; tick <= ticks; tick++) {
    const started = performance.now();
    world.simulate();
    const simulated = performance.now();
    world.updateViews();
    serializer.applyPatches(clients);
    replicate.push(performance.now() - simulated);
    simulate.push(simulated - started);
    if (tick % TICKS_PER_READING !== 0 && tick !== ticks) continue;
    for (const client of clients) {
      bytes += client.read();
      counts.comparisons++;
      if (!client.isRight()) counts.mismatches++;
    }
  }
  return {
    seen_per_player: clients.reduce((sum, { player }) => sum + player.seen.length, 0) / clients.length,
    simulate_ms: percentiles(simulate),
    replicate_ms: percentiles(replicate),
    bytes_per_player_tick: bytes / clients.length / ticks,
  };
}

const setup = await request();
const world = new World(setup);
const serializer = new SchemaSerializer();
serializer.reset(world.state);
serializer.applyPatches([]);
const clients = Array.from({ length: setup.players }, () => new Client(world.join()));
for (const client of clients) client.raw(serializer.getFullState(client));
const counts = { comparisons: 0, mismatches: 0 };
measure(setup.warm_up);
reply({ ...measure(setup.ticks), ...counts });
