// The Client: a Session that keeps itself connected over WebTransport.

import { Session } from "./session.js";
import { CLOSE_CODES } from "./wire.js";

/** @import { Close, Listeners, Login } from "./session.js" */
/**
 * Where a server is, as its `/connect.json` says.
 * @typedef {{ address: string, hashes?: string[] }} Endpoint
 */

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
/** A running world sends a frame a second, so this much silence is looked into. */
const SILENCE_MS = 3000;
const WATCH_INTERVAL_MS = 250;

export class Client extends Session {
  #locate;
  /** Ends the current connection. @type {(close: Close) => void} */
  #hangUp = () => {};

  /**
   * Connects, and keeps connecting until `leave` is called or the server refuses for good.
   * @param {string | (() => Promise<Endpoint>)} server The URL of a server's `/connect.json`, or a
   *   function that gives the same. It is asked before each attempt.
   * @param {Login & Listeners} [options]
   */
  constructor(server, options) {
    super(options);
    if (!globalThis.WebTransport)
      throw new Error("WebTransport needs a current browser, and HTTPS or localhost");
    this.#locate = typeof server === "string" ? () => fetchEndpoint(server) : server;
    void this.#run();
  }

  /** Ends the session for good. */
  leave() {
    /** @type {Close} */
    const close = { code: "Left", text: "the player left" };
    this.handleClose(close);
    this.#hangUp(close);
  }

  async #run() {
    for (let failures = 0; this.state !== "closed"; failures++) {
      const close = await this.#connect().catch(lost);
      if (this.state === "playing") failures = 0;
      this.handleClose(close);
      // The random share keeps a crowd from returning in step.
      const delay = Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }

  /** Makes one connection, and says why it ended. @returns {Promise<Close>} */
  async #connect() {
    const endpoint = await this.#locate();
    if (this.state === "closed") return lost("the player left");
    const transport = dial(endpoint);
    const ended = new Promise((resolve) => (this.#hangUp = resolve));
    const end = this.#hangUp;
    transport.closed.then(
      ({ closeCode = 1, reason = "" }) => end({ code: CLOSE_CODES[closeCode] ?? "Lost", text: reason }),
      (error) => end(lost(error)),
    );
    const pulse = { heardAt: performance.now() };
    const watch = setInterval(() => this.#watch(endpoint, pulse, end), WATCH_INTERVAL_MS);
    // A stream fails when its session closes, and it is the session that knows why.
    this.#carry(transport, pulse, end).catch((error) =>
      setTimeout(() => end(lost(error)), WATCH_INTERVAL_MS),
    );
    /** @type {Close} */
    const close = await ended;
    clearInterval(watch);
    transport.close({ closeCode: CLOSE_CODES.indexOf(close.code), reason: "" });
    return close;
  }

  /** @type {(transport: WebTransport, pulse: { heardAt: number }, end: (close: Close) => void) => Promise<void>} */
  async #carry(transport, pulse, end) {
    await transport.ready;
    const stream = await transport.createBidirectionalStream();
    const writer = stream.writable.getWriter();
    // A write fails only when the reading does too.
    this.handleOpen((bytes) => void writer.write(bytes).catch(() => {}));
    /** @type {(source: ReadableStream, handle: (bytes: Uint8Array, now: number) => void) => Promise<void>} */
    const pump = async (source, handle) => {
      for (let reader = source.getReader(), read; !(read = await reader.read()).done;) {
        try {
          handle.call(this, read.value, (pulse.heardAt = performance.now()));
        } catch (error) {
          return end({ code: "Malformed", text: String(error) });
        }
      }
      throw new Error("the server ended the stream");
    };
    await Promise.all([
      pump(stream.readable, this.handleStream),
      pump(transport.datagrams.readable, this.handleDatagram),
    ]);
  }

  /**
   * A paused world is as silent as a crashed one, and a page cannot see keep-alives. A server that
   * has crashed either does not answer over HTTP, or has started again with another certificate.
   * @type {(endpoint: Endpoint, pulse: { heardAt: number }, end: (close: Close) => void) => Promise<void>}
   */
  async #watch(endpoint, pulse, end) {
    const now = performance.now();
    this.reportProgress(now);
    if (now < pulse.heardAt + SILENCE_MS) return;
    pulse.heardAt = now;
    const current = await this.#locate().catch(() => undefined);
    if (JSON.stringify(current) !== JSON.stringify(endpoint)) end(lost("the server does not answer"));
  }
}

/** @type {(url: string) => Promise<Endpoint>} */
async function fetchEndpoint(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => undefined);
  if (!response?.ok) throw new Error("the server does not answer");
  return response.json();
}

/** @param {Endpoint} endpoint */
function dial({ address, hashes = [] }) {
  const serverCertificateHashes = hashes.map((hex) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
  }));
  return new WebTransport(`https://${address}/`, hashes.length ? { serverCertificateHashes } : {});
}

/** @type {(cause: unknown) => Close} */
function lost(cause) {
  return { code: "Lost", text: cause instanceof Error ? cause.message : String(cause) };
}
