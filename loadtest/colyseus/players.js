// Players on the Colyseus SDK, who give five orders a second and verify their copies.

import { now, percentiles, reply, request, stopwatch } from "./driver.js";
import { DIGEST, ORDER, digestOfCopy } from "./state.js";
import { REST, TICK_MS, drawCourse, seededRandom } from "./world.js";

// Without Node's own WebSocket the SDK takes the `ws` package, as the server does.
Reflect.deleteProperty(globalThis, "WebSocket");
const { Client } = await import("@colyseus/sdk");

const ORDER_INTERVAL_MS = 200;
const ORDERS_PER_COURSE = 10;
const JOINING_AT_ONCE = 20;

const { players, seed, server } = await request();
const random = seededRandom(seed + 1);
const client = new Client(`ws://127.0.0.1:${server.port}`);
const counts = { joined: 0, disconnects: 0, checks: 0, mismatches: 0 };
/** @type {number[]} */
const frameAges = [];
let timetable = { tick: Infinity, due_ms: 0 };

async function join() {
  const room = await client.joinById(server.roomId);
  room.reconnection.enabled = false;
  room.onLeave(() => counts.disconnects++);
  room.onMessage(DIGEST, (/** @type {number} */ truth) => {
    counts.checks++;
    if (digestOfCopy(room.state) !== truth) counts.mismatches++;
  });
  room.onStateChange((/** @type {import("./state.js").Copy} */ { tick }) => {
    if (tick >= timetable.tick) frameAges.push(now() - timetable.due_ms - (tick - timetable.tick) * TICK_MS);
  });
  await new Promise((resolve) => room.onStateChange.once(resolve));
  counts.joined++;
  return room;
}

/** @param {any} room */
function play(room) {
  let course = REST;
  const order = () => {
    if (random() < 1 / ORDERS_PER_COURSE) course = drawCourse(random);
    room.send(ORDER, course);
  };
  setTimeout(() => setInterval(order, ORDER_INTERVAL_MS), random() * ORDER_INTERVAL_MS);
}

const rooms = [];
while (rooms.length < players) {
  const length = Math.min(JOINING_AT_ONCE, players - rooms.length);
  rooms.push(...(await Promise.all(Array.from({ length }, join))));
}
reply(null);
rooms.forEach(play);

timetable = await request();
const elapsed = stopwatch();

await request();
const { seconds, cpuSeconds } = elapsed();
// With no frame at all, the first is as old as the measurement.
const frame_age_ms = percentiles(frameAges.length ? frameAges : [seconds * 1000]);
reply({ ...counts, frame_age_ms, generator_cpu_share: cpuSeconds / seconds });
