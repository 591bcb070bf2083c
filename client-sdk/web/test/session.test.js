// What becomes of orders and of the session as connections come and go.

import assert from "node:assert/strict";
import { test } from "node:test";

import { decode, encode, prefixed, takePrefixed } from "../src/bincode.js";
import { Session } from "../src/index.js";
import { MAX_UNANSWERED_ORDERS } from "../src/wire.js";

const DONE = { Ok: { uses: 0, actors: [] } };
/** The bits of a frame that is one tick on and changes nothing in sight. */
const QUIET = 0b0111;
const frame = (...parts) => prefixed(Uint8Array.of(QUIET, ...encode({ list: "Part" }, parts)));

/** Opens a connection, greets it, and gives the bodies of the messages sent on it. */
function connect(session, greeting = {}) {
  const sent = [];
  session.handleOpen((bytes) => sent.push(takePrefixed(bytes, Infinity).body));
  session.handleStream(
    prefixed(encode("Greeting", { name: "ash", last_order: 0, answers: [], ...greeting })),
    0,
  );
  session.handleStream(frame(), 0);
  return sent;
}

test("a returning session learns the fate of each order, and comes back as the same player", async () => {
  const session = new Session();
  const first = decode("Hello", connect(session)[0]);
  const fates = [session.order("Stop"), session.order("Auto")];
  session.handleClose({ code: "Lost", text: "" });
  assert.equal(session.state, "reconnecting");
  assert.equal(await session.order("Stop"), "NotApplied");
  const sent = connect(session, { last_order: 1, answers: [{ order: 1, outcome: DONE }] });
  assert.deepEqual(await Promise.all(fates), [DONE, "NotApplied"]);
  assert.deepEqual(decode("Hello", sent[0]), { ...first, name: "ash", returning: true });
  session.order("Stop");
  assert.equal(decode("ClientMessage", sent.at(-1)).Order.number, 3);
});

test("a refusal for good ends the session and leaves its orders unknown", async () => {
  const states = [];
  const session = new Session({ onState: (state) => states.push(state) });
  connect(session);
  const fate = session.order("Stop");
  session.handleClose({ code: "Kicked", text: "" });
  assert.deepEqual([await fate, states], ["Unknown", ["playing", "closed"]]);
});

test("a gap gives up the orders that the server ignored", async () => {
  const session = new Session();
  connect(session);
  const fates = [session.order("Stop"), session.order("Auto")];
  session.handleStream(frame({ Gap: { ignored_through: 1 } }, { Answer: { order: 2, outcome: DONE } }), 0);
  assert.deepEqual(await Promise.all(fates), ["NotApplied", DONE]);
});

test("a copy that fails its hash asks to start afresh", () => {
  const session = new Session();
  const sent = connect(session);
  session.handleStream(frame({ Hash: 0 }), 0);
  assert.equal(session.mismatches, 0);
  session.handleStream(frame({ Hash: 1 }), 0);
  assert.ok(sent.slice(1).some((body) => decode("ClientMessage", body) === "Resync"));
});

test("an order that would cost the connection is never sent", async () => {
  const session = new Session();
  const sent = connect(session);
  const before = sent.length;
  assert.throws(() => session.order({ Walk: 256 }), /fits u8, got 256/);
  assert.throws(() => session.order("Dance"), /one of Take/);
  assert.throws(() => session.order({ Take: { role: "x".repeat(5000) } }), /longer than/);
  for (let count = 0; count < MAX_UNANSWERED_ORDERS; count++) session.order("Stop");
  assert.equal(await session.order("Stop"), "NotApplied");
  assert.equal(sent.length - before, MAX_UNANSWERED_ORDERS);
});

test("a question gets its reply, or word that none will come", async () => {
  const session = new Session();
  connect(session);
  const findings = [session.ask({ Check: "Stop" }), session.ask({ Choices: 0 })];
  session.handleStream(frame({ Reply: { question: 1, outcome: { Ok: "Allowed" } } }), 0);
  session.handleClose({ code: "Lost", text: "" });
  assert.deepEqual(await Promise.all(findings), [{ Ok: "Allowed" }, "Unanswered"]);
});

test("orders past the server's rate are held back until it has been earned again", async () => {
  const session = new Session();
  const sent = connect(session);
  sent.length = 0;
  // Each counts as 32 messages, and 250 may go at once.
  const long = { Take: { role: "x".repeat(4000) } };
  const fates = Array.from({ length: 20 }, () => session.order(long, 0));
  assert.equal(await fates.at(-1), "NotApplied");
  const before = sent.length;
  session.order(long, 1000);
  assert.deepEqual([before, sent.length], [7, 8]);
});
