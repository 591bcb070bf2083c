// The Session: all of a client but its connection. Time is a parameter, in milliseconds.

import { decode, encode, prefixed, takePrefixed } from "./bincode.js";
import { distance, headingTo } from "./motion.js";
import { Prediction } from "./prediction.js";
import { variant } from "./variant.js";
import { View } from "./view.js";
import {
  MAX_FRAME_BYTES,
  MAX_MESSAGE_BYTES,
  MAX_UNANSWERED_ORDERS,
  MAX_UNANSWERED_QUESTIONS,
  MESSAGE_RATE,
  PASSING_CLOSES,
  PROTOCOL_VERSION,
} from "./wire.js";

/** @import * as Wire from "./wire.js" */
/** @import { Actor } from "./sight.js" */
/** @import { Sent } from "./prediction.js" */

/** @typedef {{ name: string, secret: number[] }} Resume All that it takes to come back as the same player. */
/** @typedef {{ name?: string, token?: string, resume?: Resume }} Login Who is joining. The default is a new guest. */
/** @typedef {{ code: Wire.CloseCode, text: string }} Close Why a connection ended. */
/** @typedef {"connecting" | "playing" | "reconnecting" | "closed"} State */
/**
 * What became of an order. `"NotApplied"` never reached the world and never will, and `"Unknown"`
 * was unanswered when the session ended for good.
 * @typedef {Wire.Answer["outcome"] | "NotApplied" | "Unknown"} Fate
 */
/** @typedef {Wire.Reply["outcome"] | "Unanswered"} Finding */
/**
 * @typedef {object} Listeners
 * @property {(state: State) => void} [onState] The connection came, went or ended.
 * @property {(parts: Wire.Part[]) => void} [onFrame] A frame was applied. Journal rows are among its parts.
 */

const PROGRESS_INTERVAL_MS = 1000;
/** Under the server's limit, to leave room for reports and for messages that a network bunches up. */
const MESSAGE_MS = 1000 / (MESSAGE_RATE.perSecond * 0.8);
const BURST_MS = (MESSAGE_MS * MESSAGE_RATE.burst) / 2;

export class Session {
  /** What the player knows. While reconnecting it is the last that they knew. */
  view = new View();
  /** @type {State} */
  state = "connecting";
  /** Why the last connection or attempt ended. @type {Close | undefined} */
  close;
  /** Bytes of greetings and frames over all connections, without repeats. */
  bytesReceived = 0;
  /** How often the copy has failed its hash and been started afresh. */
  mismatches = 0;

  /** @type {Wire.Hello} */
  #hello;
  #listeners;
  /** @type {Connection | undefined} */
  #connection;
  #lastOrder = 0;
  /** @type {Map<number, Sent & { settle: (fate: Fate) => void }>} */
  #unanswered = new Map();
  #prediction = new Prediction(this.view, this.#unanswered);

  /** @param {Login & Listeners} [options] */
  constructor({ name, token, resume, ...listeners } = {}) {
    const secret = resume?.secret ?? [...crypto.getRandomValues(new Uint8Array(32))];
    const known = { name: resume?.name ?? name ?? null, token: token ?? null, returning: Boolean(resume) };
    this.#hello = { version: PROTOCOL_VERSION, secret, ...known };
    this.#listeners = listeners;
  }

  /**
   * The player's name and secret, once the server has accepted them. Keep it as private as a password.
   * @returns {Resume | undefined}
   */
  get resume() {
    const { name, secret, returning } = this.#hello;
    return returning && name !== null ? { name, secret } : undefined;
  }

  /** The actor that the player controls. */
  get ownActor() {
    return this.view.actor(this.view.seat?.actor);
  }

  /**
   * Where to draw a seen actor. The player's own is predicted, and smoothly corrected.
   * @param {Actor} actor
   */
  position(actor, now = performance.now()) {
    const own = actor.label === this.view.seat?.actor ? this.#prediction.ownPosition(now) : undefined;
    return own ?? this.#prediction.position(actor, now);
  }

  /**
   * The way from the player's actor to each remembered place of a category, nearest first.
   * @param {Wire.PlaceCategory} category
   */
  arrows(category, now = performance.now()) {
    const from = this.#prediction.ownPosition(now);
    if (!from) return [];
    const places = this.view.known("Place").filter((place) => place.category === category);
    const arrows = places.map((place) => ({
      place,
      heading: headingTo(from, place.at),
      distance: distance(from, place.at),
    }));
    return arrows.sort((a, b) => a.distance - b.distance);
  }

  /**
   * Sends an order, which is applied at most once. It throws if the order is ill-formed or too long.
   * @param {Wire.Order} order
   * @returns {Promise<Fate>}
   */
  order(order, now = performance.now()) {
    const number = this.#lastOrder + 1;
    const bytes = messageBytes({ Order: { number, order } });
    const hasRoom = this.state === "playing" && this.#unanswered.size < MAX_UNANSWERED_ORDERS;
    if (!hasRoom || !this.#connection?.offer(bytes, now)) return Promise.resolve("NotApplied");
    this.#lastOrder = number;
    return new Promise((settle) => this.#unanswered.set(number, { order, at: now, settle }));
  }

  /**
   * Asks what would happen, for all that the side sees. With no connection it gives `"Unanswered"`.
   * @param {Wire.Question} question
   * @returns {Promise<Finding>}
   */
  ask(question, now = performance.now()) {
    const connection = this.state === "playing" ? this.#connection : undefined;
    if (!connection || connection.questions.size >= MAX_UNANSWERED_QUESTIONS)
      return Promise.resolve("Unanswered");
    const number = ++connection.asked;
    if (!connection.offer(messageBytes({ Question: { number, question } }), now))
      return Promise.resolve("Unanswered");
    return new Promise((settle) => connection.questions.set(number, settle));
  }

  /**
   * Begins a connection whose stream `send` writes to.
   * @param {(bytes: Uint8Array) => void} send
   */
  handleOpen(send) {
    this.#connection = new Connection(send);
    send(prefixed(encode("Hello", this.#hello)));
  }

  /**
   * Takes the next bytes of the stream. If it throws, end the connection as `Malformed`.
   * @type {(bytes: Uint8Array, now: number) => void}
   */
  handleStream(bytes, now) {
    const connection = this.#connection;
    if (!connection) return;
    this.bytesReceived += bytes.length;
    connection.append(bytes);
    for (let message; (message = takePrefixed(connection.unread, MAX_FRAME_BYTES));) {
      connection.unread = message.rest;
      if (!connection.isGreeted) this.#handleGreeting(connection, decode("Greeting", message.body));
      else if (++connection.streamed > connection.taken) this.#handleFrame(connection, message.body, now);
    }
  }

  /**
   * Takes a datagram, which repeats recent frames in case the stream is held up.
   * @type {(repeat: Uint8Array, now: number) => void}
   */
  handleDatagram(repeat, now) {
    const connection = this.#connection;
    if (!connection?.isGreeted) return;
    let number = repeat.subarray(0, 8).reduceRight((sum, byte) => sum * 256 + byte, 0);
    for (
      let rest = repeat.subarray(8), frame;
      (frame = takePrefixed(rest, MAX_FRAME_BYTES));
      rest = frame.rest
    ) {
      if (number++ === connection.taken) this.#handleFrame(connection, frame.body, now);
    }
  }

  /**
   * Takes the end of the connection, or of the attempt to make one.
   * @param {Close} close
   */
  handleClose(close) {
    if (this.state === "closed") return;
    this.#connection?.dropQuestions();
    this.#connection = undefined;
    this.close = close;
    const isPassing = PASSING_CLOSES.includes(close.code);
    if (!isPassing) this.#giveUp(Infinity, "Unknown");
    this.#enter(isPassing ? "reconnecting" : "closed");
  }

  /**
   * Tells the server how far this client has read, if that is due. Call it a few times a second.
   * @param {number} now
   */
  reportProgress(now) {
    const connection = this.#connection;
    if (!connection || connection.taken === connection.reported) return;
    // A world that runs faster than the clock would otherwise take this client for a slow one.
    const isRacing = this.view.tick - connection.reportedTick > 2 * (this.view.setting?.tick_rate ?? 0);
    if (!isRacing && now < connection.reportedAt + PROGRESS_INTERVAL_MS) return;
    connection.tell({ Progress: { frames: connection.taken } });
    [connection.reported, connection.reportedAt] = [connection.taken, now];
    connection.reportedTick = this.view.tick;
  }

  /** @type {(connection: Connection, greeting: Wire.Greeting) => void} */
  #handleGreeting(connection, { name, answers, last_order }) {
    connection.isGreeted = true;
    Object.assign(this.#hello, { name, returning: true });
    for (const { order, outcome } of answers) this.#settle(order, outcome);
    this.#giveUp(Infinity, "NotApplied");
    this.#lastOrder = Math.max(this.#lastOrder, last_order);
  }

  /** @type {(connection: Connection, frame: Uint8Array, now: number) => void} */
  #handleFrame(connection, frame, now) {
    const drawn = this.#prediction.ownPosition(now);
    connection.taken++;
    const parts = this.view.apply(frame);
    this.#prediction.handleFrame(
      now,
      parts.some((part) => variant(part, "Setting")),
    );
    for (const part of parts) this.#handlePart(connection, part, now);
    this.#prediction.correct(drawn, now);
    this.reportProgress(now);
    if (this.state !== "playing") this.#enter("playing");
    notify(this.#listeners.onFrame, parts);
  }

  /** @type {(connection: Connection, part: Wire.Part, now: number) => void} */
  #handlePart(connection, part, now) {
    const [answer, gap, hash] = [variant(part, "Answer"), variant(part, "Gap"), variant(part, "Hash")];
    const sent = answer && this.#settle(answer.order, answer.outcome);
    if (sent && "Ok" in answer.outcome) this.#prediction.handleDone(sent, now);
    const reply = variant(part, "Reply");
    if (reply) connection.questions.get(reply.question)?.(reply.outcome);
    if (reply) connection.questions.delete(reply.question);
    if (gap) connection.dropQuestions();
    if (gap) this.#giveUp(gap.ignored_through, "NotApplied");
    if (hash !== undefined && hash !== this.view.hash()) {
      this.mismatches++;
      connection.tell("Resync");
    }
  }

  /** @type {(number: number, fate: Fate) => Sent | undefined} */
  #settle(number, fate) {
    const sent = this.#unanswered.get(number);
    this.#unanswered.delete(number);
    sent?.settle(fate);
    return sent;
  }

  /** @type {(through: number, fate: Fate) => void} */
  #giveUp(through, fate) {
    for (const number of this.#unanswered.keys()) if (number <= through) this.#settle(number, fate);
  }

  /** @param {State} state */
  #enter(state) {
    this.state = state;
    notify(this.#listeners.onState, state);
  }
}

/** What lasts only as long as one connection. */
class Connection {
  isGreeted = false;
  /** @type {Uint8Array} */
  unread = new Uint8Array();
  /** Counts of frames: read from the stream, applied, and reported as applied. */
  streamed = 0;
  taken = 0;
  reported = 0;
  reportedAt = 0;
  reportedTick = 0;
  asked = 0;
  /** When the messages sent so far will have been earned back. */
  #evenAt = 0;
  /** @type {Map<number, (finding: Finding) => void>} */
  questions = new Map();

  /** @param {(bytes: Uint8Array) => void} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {Wire.ClientMessage} message */
  tell(message) {
    this.send(messageBytes(message));
  }

  /**
   * Sends a message unless the server would end the connection over its rate.
   * @type {(bytes: Uint8Array, now: number) => boolean}
   */
  offer(bytes, now) {
    const evenAt = Math.max(this.#evenAt, now) + MESSAGE_MS * (1 + Math.floor(bytes.length / 128));
    if (evenAt > now + BURST_MS) return false;
    this.#evenAt = evenAt;
    this.send(bytes);
    return true;
  }

  /** The server keeps no question across a gap or a lost connection. */
  dropQuestions() {
    for (const settle of this.questions.values()) settle("Unanswered");
    this.questions.clear();
  }

  /** @param {Uint8Array} bytes */
  append(bytes) {
    const joined = new Uint8Array(this.unread.length + bytes.length);
    joined.set(this.unread);
    joined.set(bytes, this.unread.length);
    this.unread = joined;
  }
}

/** @param {Wire.ClientMessage} message */
function messageBytes(message) {
  const body = encode("ClientMessage", message);
  if (body.length > MAX_MESSAGE_BYTES)
    throw new RangeError(`the message is longer than ${MAX_MESSAGE_BYTES} bytes`);
  return prefixed(body);
}

/**
 * Calls one of the game's listeners. Its errors surface as uncaught, and not as a broken frame.
 * @template T
 * @param {((value: T) => void) | undefined} listener
 * @param {T} value
 */
function notify(listener, value) {
  try {
    listener?.(value);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
