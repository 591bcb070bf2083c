// The play page, against the real server.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Server, held, open, take, until } from "./rig.js";

const YARD = join(import.meta.dirname, "yard.toml");
const METRE = 1024;
const KEYS = [
  ["d", 0],
  ["s", 64],
  ["a", 128],
  ["w", 192],
];

async function playYard(t, options) {
  const server = await Server.start(t, YARD);
  const page = await open(t, server.url, options);
  await take(page, "archer");
  return { server, page };
}

/** Holds one key after another, since a wall may be in the way, until the server shows the walk. */
async function walk(page, role) {
  let turn = 0;
  await until(`${role} walks`, async () => {
    const [key, heading] = KEYS[turn++ % KEYS.length];
    await take(page, role);
    await page.keyboard.down(key);
    const isWalking = (heading) => {
      const { ownActor, view } = globalThis.hearsay;
      return ownActor?.motion.speed > 0 && ownActor.motion.heading === heading && !view.seat.automatic;
    };
    const walked = await page.waitForFunction(isWalking, heading, { timeout: 3000 }).catch(() => false);
    await page.keyboard.up(key);
    return walked;
  });
}

for (const [role, panel, ...world] of [
  ["animal", "Memory", "vale", "--set", "players=10"],
  ["adventurer", "Quests", "troll"],
  ["crew", "Rooms", "derelict"],
]) {
  test(`a player as ${role} walks, sees their ${panel}, and holds a true copy`, async (t) => {
    const server = await Server.start(t, ...world, "--seed", "1");
    const page = await open(t, server.url);
    await walk(page, role);
    await until(
      `${panel} is shown`,
      async () => (await take(page, role)) && page.locator("#known h2", { hasText: panel }).isVisible(),
    );
    // The server sends a hash of the copy every few seconds of game time.
    await page.keyboard.press("m");
    await server.api("pace", { speed: 4 });
    const { tick } = await held(page);
    await until("hashes have come", async () => (await held(page)).tick > tick + 240);
    const { state, mismatches } = await held(page);
    assert.deepEqual({ state, mismatches }, { state: "playing", mismatches: 0 });
    assert.match(await page.locator("#link").innerText(), /Connected\s+[\d.]+ k?B received/);
  });
}

test("a tap on a small screen walks there", async (t) => {
  const { page } = await playYard(t, { viewport: { width: 390, height: 760 }, hasTouch: true });
  const from = (await held(page)).at;
  await page.touchscreen.tap(320, 380);
  await until("it has gone east", async () => (await held(page)).at.x > from.x + 3 * METRE);
  await page.getByRole("button", { name: "What you know" }).tap();
  await page.getByText("needs fetching").waitFor();
});

test("a refusal is shown in the server's words, a quest can be claimed, and markup stays text", async (t) => {
  const { page } = await playYard(t);
  await page.keyboard.press("1");
  await page
    .locator("#journal")
    .getByText(/Refused: .*12 arrows/)
    .waitFor();
  await page.getByRole("button", { name: "Claim" }).click();
  await page.getByRole("button", { name: "Give up" }).waitFor();
  await page.getByLabel("Note").fill("<u>wasd</u>");
  await page.keyboard.press("Enter");
  await page.getByText("<u>wasd</u>").waitFor();
  await page.getByText("<img src=x onerror=alert(1)> needs fetching").waitFor();
  assert.equal(await page.locator("#world").innerText(), "<b>yard</b>");
  assert.equal(await page.locator("#panel :is(img, u), #roles script").count(), 0);
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`after ${signal} and a restart the page is back by itself, as the same player in the same place`, async (t) => {
    const { server, page } = await playYard(t);
    await walk(page, "archer");
    await page.waitForFunction(() => globalThis.hearsay.ownActor.motion.speed === 0);
    const before = await held(page);
    await server.kill(signal);
    await page.getByText("Reconnecting").waitFor();
    await server.startAgain();
    await page.getByText("Connected", { exact: true }).waitFor();
    const { name, at } = await held(page);
    assert.deepEqual({ name, at }, { name: before.name, at: before.at });
    await walk(page, "archer");
  });
}

test("a reload is the same player", async (t) => {
  const { page } = await playYard(t);
  const { name } = await held(page);
  await page.reload();
  await page.locator("#self .who").getByText(name).waitFor();
});

test("where guests are not let in, the page asks for a token", async (t) => {
  const server = await Server.start(t, YARD, "--guests=false");
  const page = await open(t, server.url);
  await page.getByLabel("Join token").fill(server.command("token", "<Ash>"));
  await page.keyboard.press("Enter");
  await take(page, "archer");
  await page.locator("#self .who").getByText("<Ash>").waitFor();
});
