// A grid that finds the actors within sight of a point.

export class Grid {
  /**
   * @param {number} side The world's, in metres.
   * @param {number} sight In metres, and the side of a cell.
   * @param {Float64Array} xs Every actor's, read again by each `rebuild`.
   * @param {Float64Array} ys
   */
  constructor(side, sight, xs, ys) {
    this.sight = sight;
    this.xs = xs;
    this.ys = ys;
    // A border of empty cells spares searches from minding the edge.
    this.columns = Math.floor(side / sight) + 3;
    this.first = new Int32Array(this.columns ** 2);
    this.next = new Int32Array(xs.length);
  }

  /** @param {number} id */
  #cell(id) {
    const { sight, columns } = this;
    return (Math.floor(this.ys[id] / sight) + 1) * columns + Math.floor(this.xs[id] / sight) + 1;
  }

  rebuild() {
    this.first.fill(-1);
    for (let id = 0; id < this.next.length; id++) {
      const cell = this.#cell(id);
      this.next[id] = this.first[cell];
      this.first[cell] = id;
    }
  }

  /**
   * @param {number} seer
   * @param {number} id
   */
  sees(seer, id) {
    const dx = this.xs[id] - this.xs[seer];
    const dy = this.ys[id] - this.ys[seer];
    return dx * dx + dy * dy <= this.sight * this.sight;
  }

  /** @param {number} seer */
  seenBy(seer) {
    const seen = [];
    const centre = this.#cell(seer);
    for (let row = centre - this.columns; row <= centre + this.columns; row += this.columns) {
      for (let cell = row - 1; cell <= row + 1; cell++) {
        for (let id = this.first[cell]; id >= 0; id = this.next[id]) {
          if (this.sees(seer, id)) seen.push(id);
        }
      }
    }
    return seen;
  }
}
