// A real server on a temporary data folder, and headless Chromium pointed at it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const PATIENCE_MS = 90_000;
const BINARY = process.env.HEARSAY_BINARY ?? join(import.meta.dirname, "../../../target/debug/hearsay");

export class Server {
  data = mkdtempSync(join(tmpdir(), "hearsay-"));
  #child;
  #args;

  /** Serves with these arguments until the test ends. */
  static async start(t, ...args) {
    const server = new Server();
    server.#args = args;
    t.after(async () => {
      await server.kill();
      rmSync(server.data, { recursive: true });
    });
    await server.#serve("127.0.0.1:0", "127.0.0.1:0");
    return server;
  }

  async #serve(listen, http) {
    const options = ["--json", "--log", "error", "--listen", listen, "--http", http, "--data", this.data];
    this.#child = spawn(BINARY, ["serve", ...this.#args, ...options], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    let report = "";
    for await (const line of createInterface(this.#child.stdout)) if ((report += line).endsWith("}")) break;
    assert.ok(report, "the server did not start");
    ({ address: this.address, http: this.url } = JSON.parse(report));
    this.token = readFileSync(join(this.data, "admin-token"), "utf8").trim();
  }

  async kill(signal = "SIGKILL") {
    if (this.#child.kill(signal)) await once(this.#child, "exit");
  }

  /** Serves the same data folder on the same ports. */
  startAgain() {
    return this.#serve(this.address, new URL(this.url).host);
  }

  /** Runs another of the binary's commands on this server's data folder. */
  command(...args) {
    return execFileSync(BINARY, [...args, "--data", this.data], { encoding: "utf8" }).trim();
  }

  /** Runs the world to exactly this tick, however long it has run by itself. */
  async pauseAt(tick) {
    const now = await this.api("step", { ticks: 1 });
    await this.api("step", { ticks: tick - now.tick });
  }

  async api(path, body) {
    const headers = {
      authorization: `Bearer ${this.token}`,
      "content-type": "application/json",
      connection: "close",
    };
    const response = await fetch(`${this.url}api/${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) assert.fail(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
}

let launching;
after(async () => (await launching)?.close());

function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "put chromium on PATH, or its path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** Opens a page until the test ends. Any uncaught error or breach of the page's policy fails the test. */
export async function open(t, url, options = {}) {
  const browser = await (launching ??= launch());
  const context = await browser.newContext({ viewport: { width: 1000, height: 640 }, ...options });
  const faults = [];
  t.after(async () => {
    await context.close();
    // Throwing here would skip the hooks that stop the server.
    if (faults.length) {
      t.diagnostic(faults.join("\n"));
      process.exitCode = 1;
    }
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  await page.goto(url);
  return page;
}

/** Waits for `find` to give something truthy, and returns that. */
export async function until(what, find) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`gave up waiting until ${what}`);
}

/** What the play page's client holds. */
export const held = (page) =>
  page.evaluate(() => {
    const { state, view, ownActor, mismatches, resume } = globalThis.hearsay;
    const role = view.setting?.catalogue.roles[view.seat?.role]?.name;
    return {
      state,
      mismatches,
      role,
      name: resume?.name,
      tick: view.tick,
      at: ownActor?.positionAt(view.tick),
    };
  });

/** Takes a role as a player would, and asks again if the world has to refuse for the moment. */
export function take(page, role) {
  return until(`the player is ${role}`, async () => {
    const card = page.locator(`[data-role="${role}"]`);
    if (await card.isVisible())
      await card.click({ timeout: 2000 }).then(
        () => sleep(500),
        () => {},
      );
    return (await page.locator("#self .who").isVisible()) && (await held(page)).role === role;
  });
}
