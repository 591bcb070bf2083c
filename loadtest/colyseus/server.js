// A Colyseus server with one room, over WebSocket on loopback, that measures itself.

import process from "node:process";
import { Room, Server, matchMaker } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { now, percentiles, reply, request, stopwatch } from "./driver.js";
import { DIGEST, ORDER } from "./state.js";
import { REST, TICK_MS, World } from "./world.js";

const TICKS_PER_DIGEST = 100;

const world = new World(await request());
let payloadBytes = 0;

class WorldRoom extends Room {
  state = world.state;
  autoDispose = false;
  // Each tick sends its own patch, where a second timer would drift against it.
  patchRate = null;

  onCreate() {
    this.onMessage(ORDER, (/** @type {any} */ client, /** @type {number} */ course) => {
      if (Number.isInteger(course) && course >= REST && course < 256) world.steer(client.userData.id, course);
    });
  }

  /** @param {any} client */
  onJoin(client) {
    client.userData = world.join();
    client.view = client.userData.view;
    const send = client.raw.bind(client);
    client.raw = (/** @type {Uint8Array} */ bytes) => {
      payloadBytes += bytes.length;
      send(bytes);
    };
  }

  step() {
    world.simulate();
    world.updateViews();
    this.broadcastPatch();
    for (
      let index = world.state.tick % TICKS_PER_DIGEST;
      index < this.clients.length;
      index += TICKS_PER_DIGEST
    ) {
      this.clients[index].send(DIGEST, world.truth(this.clients[index].userData));
    }
  }
}

const transport = new WebSocketTransport();
/** @type {{ bytesWritten: number }[]} */
const sockets = [];
transport.server.on("upgrade", (/** @type {unknown} */ _, /** @type {any} */ socket) => sockets.push(socket));
const wireBytes = () => sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0);
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("world", WorldRoom);
await server.listen(0, "127.0.0.1");
const { roomId } = await matchMaker.createRoom("world", {});
const room = matchMaker.getLocalRoomById(roomId);
reply({ port: transport.server.address().port, roomId });

// The world stands still until all have joined, so that slow joining does not count against it.
await request();
let due = now();
let lateTicks = 0;
/** @type {number[]} */
let tickMs = [];
/** Keeps to a timetable, since `setInterval` loses a little time on every tick. */
function tick() {
  const started = now();
  room.step();
  tickMs.push(now() - started);
  due += TICK_MS;
  if (now() > due) lateTicks++;
  setTimeout(tick, Math.max(0, due - now()));
}
tick();

await request();
// What was lost while the compiler warmed up is forgiven.
due = Math.max(due, now());
[payloadBytes, lateTicks, tickMs] = [0, 0, []];
const [elapsed, wireBytesBefore] = [stopwatch(), wireBytes()];
reply({ tick: world.state.tick + 1, due_ms: due });

await request();
const { seconds, cpuSeconds } = elapsed();
const playerTicks = Math.max(1, tickMs.length * room.clients.length);
reply({
  ticks_per_second: tickMs.length / seconds,
  bytes_per_player_tick: payloadBytes / playerTicks,
  udp_bytes_per_player_tick: (wireBytes() - wireBytesBefore) / playerTicks,
  tick_ms: percentiles(tickMs),
  late_ticks: lateTicks,
  server_cpu_share: cpuSeconds / seconds,
  server_cpu_us_per_player_tick: (cpuSeconds * 1e6) / playerTicks,
  server_rss_mib: process.memoryUsage.rss() / 2 ** 20,
});
