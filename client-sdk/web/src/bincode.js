// Values as bincode and back, led by the schema in wire.js, and the length prefix of a message.

import { variantName } from "./variant.js";
import { SCHEMA } from "./wire.js";

/**
 * A primitive's name, a name in the schema, or a shape made of other formats.
 * @typedef {string | { option: Format } | { list: Format } | { map: Format } | { tuple: Format[] }
 *   | { struct: [string, Format][] } | { enum: [string, Format?][] }} Format
 */

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
/** The number of bytes that follow each marker of a wide number. */
const WIDTHS = new Map([
  [251, 2],
  [252, 4],
  [253, 8],
]);

/**
 * Reads a value that fills `bytes` exactly.
 * @param {Format} format
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function decode(format, bytes) {
  const reader = new Reader(bytes);
  const value = reader.value(format);
  if (reader.at < bytes.length) throw new Error("bytes follow the end of a message");
  return value;
}

/**
 * A value's bytes. It throws a TypeError if the value does not fit the format.
 * @param {Format} format
 * @param {unknown} value
 */
export function encode(format, value) {
  const writer = new Writer();
  writer.value(format, value);
  return Uint8Array.from(writer.bytes);
}

/**
 * `body` after its length, which takes seven bits a byte, lowest first.
 * @param {Uint8Array} body
 */
export function prefixed(body) {
  const prefix = [];
  let length = body.length;
  for (; length >= 0x80; length >>>= 7) prefix.push((length & 0x7f) | 0x80);
  return Uint8Array.from([...prefix, length, ...body]);
}

/**
 * The first message in `bytes` and what follows it, or nothing if more bytes are needed.
 * @param {Uint8Array} bytes
 * @param {number} limit
 */
export function takePrefixed(bytes, limit) {
  for (let index = 0, length = 0; index < bytes.length; index++) {
    length |= (bytes[index] & 0x7f) << (7 * index);
    const isLast = bytes[index] < 0x80;
    if (length > limit || (!isLast && index === 3)) throw new Error("a message is too long");
    if (!isLast) continue;
    const end = index + 1 + length;
    if (end > bytes.length) break;
    return { body: bytes.subarray(index + 1, end), rest: bytes.subarray(end) };
  }
}

/**
 * Undoes the folding of 0, -1, 1, -2 into 0, 1, 2, 3.
 * @param {number} folded
 */
export const unfold = (folded) => (folded % 2 ? -(folded + 1) / 2 : folded / 2);

class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} count */
  take(count) {
    if (this.at + count > this.bytes.length) throw new Error("a message ends early");
    return this.bytes.subarray(this.at, (this.at += count));
  }

  unsigned() {
    const first = this.take(1)[0];
    if (first < 251) return first;
    const bytes = this.take(WIDTHS.get(first) ?? Infinity);
    const value = bytes.reduceRight((sum, byte) => sum * 256 + byte, 0);
    if (!Number.isSafeInteger(value)) throw new Error("a number is too large");
    return value;
  }

  /** @param {() => any} item */
  list(item) {
    const items = [];
    for (let left = this.unsigned(); left > 0; left--) items.push(item());
    return items;
  }

  /** @type {(format: Format) => any} */
  value(format) {
    if (typeof format === "string") return this.named(format);
    if ("option" in format) return this.take(1)[0] ? this.value(format.option) : null;
    if ("list" in format) return this.list(() => this.value(format.list));
    if ("tuple" in format) return format.tuple.map((item) => this.value(item));
    if ("map" in format) {
      return Object.fromEntries(this.list(() => [this.named("text"), this.value(format.map)]));
    }
    if ("struct" in format) {
      return Object.fromEntries(format.struct.map(([name, field]) => [name, this.value(field)]));
    }
    const [name, held] = format.enum[this.unsigned()] ?? [];
    if (!name) throw new Error("a message names an unknown variant");
    return held ? { [name]: this.value(held) } : name;
  }

  /** @type {(name: string) => any} */
  named(name) {
    if (name in SCHEMA) return this.value(SCHEMA[name]);
    if (name === "unit") return null;
    if (name === "bool") return this.take(1)[0] === 1;
    if (name === "u8") return this.take(1)[0];
    if (name === "text") return utf8Decoder.decode(this.take(this.unsigned()));
    if (name === "f64") return new DataView(Uint8Array.from(this.take(8)).buffer).getFloat64(0, true);
    return name[0] === "u" ? this.unsigned() : unfold(this.unsigned());
  }
}

class Writer {
  /** @type {number[]} */
  bytes = [];

  /** @param {number} value */
  unsigned(value) {
    if (value < 251) return void this.bytes.push(value);
    for (const [marker, width] of WIDTHS) {
      if (value >= 256 ** width) continue;
      this.bytes.push(marker);
      for (let byte = 0; byte < width; byte++) this.bytes.push(Math.floor(value / 256 ** byte) % 256);
      return;
    }
  }

  /** @type {(format: Format, value: any) => void} */
  value(format, value) {
    if (typeof format === "string") {
      this.named(format, value);
    } else if ("option" in format) {
      this.bytes.push(value == null ? 0 : 1);
      if (value != null) this.value(format.option, value);
    } else if ("list" in format) {
      expect(Array.isArray(value), "a list", value);
      this.unsigned(value.length);
      for (const item of value) this.value(format.list, item);
    } else if ("tuple" in format) {
      format.tuple.forEach((item, index) => this.value(item, value?.[index]));
    } else if ("map" in format) {
      const keys = Object.keys(value).sort(inUtf8Order);
      this.value(
        { list: { tuple: ["text", format.map] } },
        keys.map((key) => [key, value[key]]),
      );
    } else if ("struct" in format) {
      for (const [name, field] of format.struct) this.value(field, value?.[name]);
    } else {
      const index = format.enum.findIndex(([name]) => name === variantName(value ?? ""));
      if (index < 0) expect(false, `one of ${format.enum.map(([name]) => name).join(", ")}`, value);
      const [name, held] = format.enum[index];
      this.unsigned(index);
      if (held) this.value(held, value[name]);
    }
  }

  /** @type {(name: string, value: any) => void} */
  named(name, value) {
    if (name in SCHEMA) {
      this.value(SCHEMA[name], value);
    } else if (name === "bool") {
      this.bytes.push(value ? 1 : 0);
    } else if (name === "text") {
      expect(typeof value === "string", "text", value);
      const bytes = utf8Encoder.encode(value);
      this.unsigned(bytes.length);
      for (const byte of bytes) this.bytes.push(byte);
    } else if (name === "f64") {
      expect(Number.isFinite(value), "a finite number", value);
      const view = new DataView(new ArrayBuffer(8));
      view.setFloat64(0, value, true);
      this.bytes.push(...new Uint8Array(view.buffer));
    } else if (name !== "unit") {
      const folded = name[0] === "u" ? value : value < 0 ? -2 * value - 1 : 2 * value;
      const fits = Number.isSafeInteger(value) && folded >= 0 && folded < 2 ** Number(name.slice(1));
      expect(fits, `a whole number that fits ${name}`, value);
      if (name === "u8") this.bytes.push(folded);
      else this.unsigned(folded);
    }
  }
}

/** @type {(holds: boolean, wanted: string, value: unknown) => void} */
function expect(holds, wanted, value) {
  if (!holds) throw new TypeError(`expected ${wanted}, got ${JSON.stringify(value)}`);
}

/**
 * The order of a Rust map's keys. JavaScript's own differs for numerals and beyond U+FFFF.
 * @type {(left: string, right: string) => number}
 */
function inUtf8Order(left, right) {
  const [a, b] = [utf8Encoder.encode(left), utf8Encoder.encode(right)];
  const index = a.findIndex((byte, at) => byte !== b[at]);
  return index < 0 ? a.length - b.length : a[index] - (b[index] ?? -1);
}
