// Reads the bit-packed start of a frame. Bits fill each byte from its lowest.

import { unfold } from "./bincode.js";

export class BitReader {
  #bytes;
  #read = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  flag() {
    const at = this.#read++;
    if (at >> 3 >= this.#bytes.length) throw new Error("the frame ends early");
    return ((this.#bytes[at >> 3] >> (at & 7)) & 1) === 1;
  }

  /**
   * It adds where it might shift, because labels and ticks pass 32 bits.
   * @param {number} width
   */
  bits(width) {
    let value = 0;
    for (let bit = 0, weight = 1; bit < width; bit++, weight *= 2) if (this.flag()) value += weight;
    return value;
  }

  /**
   * An exponential Golomb code.
   * @param {number} order
   */
  number(order) {
    let width = order;
    while (!this.flag()) if (++width > 55) throw new Error("a number in the frame is too long");
    return this.bits(width) + (2 ** width - 2 ** order);
  }

  /** @param {number} order */
  signed(order) {
    return unfold(this.number(order));
  }

  /** The bytes from the next whole one on. */
  aligned() {
    return this.#bytes.subarray(Math.ceil(this.#read / 8));
  }

  /**
   * Carries on at `rest`, the unread end of what `aligned` gave.
   * @param {Uint8Array} rest
   */
  resume(rest) {
    this.#read = (this.#bytes.length - rest.length) * 8;
  }
}
