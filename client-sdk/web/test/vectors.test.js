// Holds the SDK to vectors that the Rust code wrote.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { decode, encode, prefixed } from "../src/bincode.js";
import { Session, View, distance } from "../src/index.js";

const rows = (file) =>
  readFileSync(new URL(file, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const bytes = (hex) => Uint8Array.from(Buffer.from(hex, "hex"));
const [values, story] = [rows("values.jsonl"), rows("story.jsonl")];

test("every variant of every message reads and writes as in Rust", () => {
  for (const row of values) {
    assert.deepEqual(decode(row.format, bytes(row.bytes)), row.value);
    assert.deepEqual(encode(row.format, row.value), bytes(row.bytes));
  }
});

test("a message that is cut short or runs on is refused", () => {
  for (const row of values) {
    assert.throws(() => decode(row.format, bytes(row.bytes.slice(0, -2))), /ends early/);
    assert.throws(() => decode(row.format, bytes(`${row.bytes}00`)), /follow the end/);
  }
});

for (const [how, size] of [
  ["whole", Infinity],
  ["a byte at a time", 1],
]) {
  test(`frames that arrive ${how} give the Rust SDK's copy and predictions`, () => {
    const session = new Session();
    session.handleOpen(() => {});
    for (const { ms, stream, order, drawn, ...expected } of story) {
      for (let rest = bytes(stream); rest.length; rest = rest.subarray(size))
        session.handleStream(rest.subarray(0, size), ms);
      if (order) session.order(order, ms + 5);
      const { view } = session;
      assert.deepEqual(
        { tick: view.tick, actors: view.actors.length, facts: view.facts.size, hash: view.hash() },
        expected,
      );
      const miss = distance(session.position(session.ownActor, ms + 25), drawn);
      assert.ok(miss < 1, `at ${ms} ms the player is drawn ${miss} units from where Rust draws it`);
    }
  });
}

test("a frame is applied once, from whichever of a repeat and the stream comes first", () => {
  const session = new Session();
  session.handleOpen(() => {});
  session.handleStream(bytes(story[0].stream), 0);
  session.handleDatagram(bytes(`0300000000000000${story[3].stream}`), 1);
  assert.equal(session.view.hash(), story[0].hash);
  session.handleDatagram(bytes(`0100000000000000${story[1].stream}${story[2].stream}`), 2);
  assert.equal(session.view.hash(), story[2].hash);
  session.handleStream(bytes(story[1].stream + story[2].stream + story[3].stream), 3);
  assert.equal(session.view.hash(), story[3].hash);
});

test("a broken frame or a length past the limit is an error", () => {
  assert.throws(() => new View().apply(new Uint8Array(16)), /too long/);
  assert.throws(() => new View().apply(Uint8Array.of(0b1111)), /no held actor/);
  const session = new Session();
  session.handleOpen(() => {});
  assert.throws(() => session.handleStream(bytes("ffffff7f"), 0), /too long/);
  assert.deepEqual(prefixed(new Uint8Array(300)).subarray(0, 2), bytes("ac02"));
});
