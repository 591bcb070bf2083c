// The inspector, against the real server.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Server, held, open, take, until } from "./rig.js";

const YARD = join(import.meta.dirname, "yard.toml");
const inspect = (t, server) =>
  open(t, `${server.url}inspect#${server.token}`, { viewport: { width: 1200, height: 760 } });

test("without the token the inspector is refused, and shows nothing until it is given", async (t) => {
  const server = await Server.start(t, YARD);
  const page = await open(t, `${server.url}inspect`);
  const statuses = await page.evaluate(() =>
    Promise.all(["/inspect", "/api/actors"].map(async (path) => (await fetch(path)).status)),
  );
  assert.deepEqual(statuses, [401, 401]);
  const field = page.getByLabel("Operator's token");
  await field.fill("a guess");
  const [refusal] = await Promise.all([page.waitForResponse("**/api/status"), field.press("Enter")]);
  assert.equal(refusal.status(), 401);
  await page.waitForFunction(() => sessionStorage.length === 0);
  assert.equal(await page.locator("#inspector").isVisible(), false);
  await field.fill(server.token);
  await field.press("Enter");
  await page.locator("#world").getByText("<b>yard</b>").waitFor();
});

test("the troll story can be followed: B acts on an old notice until it reads again", async (t) => {
  const server = await Server.start(t, "troll", "--seed", "1");
  await server.api("pace", { paused: true });
  const page = await inspect(t, server);
  const goTo = async (seconds, clock) => {
    await server.pauseAt(seconds * 20);
    await page.locator("time").getByText(clock).waitFor();
  };
  const [log, known] = [page.locator("#log"), page.locator("#known")];
  await page.locator("#subject").selectOption({ label: "B" });
  await known.getByText("Party B").waitFor();
  assert.equal(new URL(page.url()).hash, "");

  await goTo(59, "0:59");
  await page.getByRole("button", { name: "+1 s" }).click();
  await page.locator("time").getByText("1:00").waitFor();
  await log.locator(".unread").getByText("Quest troll: 80 gold").waitFor();
  await known.locator(".ours", { hasText: "60 gold" }).getByText("near the old bridge").waitFor();
  await log.getByText(/^B read to v\d+/).waitFor();
  await page.locator("#mind .chosen").getByText("travel").waitFor();

  await goTo(70, "1:10");
  await known.locator(".ours").getByText("80 gold").waitFor();
  await log.locator(".record:not(.unread)").getByText("Quest troll: 80 gold").waitFor();

  await goTo(115, "1:55");
  await log.getByText("Quest troll is withdrawn").waitFor();
});

test("an animal shows 25 slots and its share of hearsay, and a crew its rooms", async (t) => {
  const server = await Server.start(t, "vale", "--set", "players=10", "--seed", "1");
  await server.pauseAt(600);
  const page = await inspect(t, server);
  await page.getByRole("button", { name: "Whole map" }).click();
  await page.locator("#subject").selectOption({ label: "rabbit" });
  await page.getByText(/\d+% hearsay/).waitFor();
  assert.equal(await page.locator(".slot").count(), 25);
  const crew = (await server.api("sides")).find((side) => !side.is_party);
  await page.locator("#subject").selectOption({ label: crew.name });
  await page.getByText(/\d+ of \d+ explored/).waitFor();
});

test("an operator's announcement, grant, move and ban each reach the player", async (t) => {
  const server = await Server.start(t, YARD);
  const player = await open(t, server.url, { viewport: { width: 820, height: 400 } });
  await take(player, "archer");
  const page = await inspect(t, server);
  await page.getByRole("button", { name: "Watch" }).click();
  await page.getByText("played by").waitFor();
  await page.locator("#known").getByText("<img src=x onerror=alert(1)> needs fetching").waitFor();

  await page.getByLabel("Announcement").fill("<em>Closing soon</em>");
  await page.getByRole("button", { name: "Announce" }).click();
  await player.getByText("Operator: <em>Closing soon</em>").waitFor();

  await page.getByRole("button", { name: "Grant" }).click();
  await player.locator("#self .meter").getByText("17").waitFor();

  await page.getByRole("button", { name: "Move" }).click();
  const { width, height } = await page.locator("#truth").boundingBox();
  await page.locator("#truth").click({ position: { x: width / 2, y: height * 0.9 } });
  await until("the player has moved south", async () => (await held(player)).at.y > 50 * 1024);

  await page.getByRole("button", { name: "Ban" }).click();
  await player.getByText("You are banned").waitFor();
  await page.getByRole("button", { name: "Unban" }).waitFor();
});
