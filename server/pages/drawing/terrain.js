// The Terrain: the map as tiles, painted in cached squares. Noise roughens the edges of open
// ground, while walls and rooms keep their true outlines.

import { METRE } from "/sdk/index.js";

import { penOf } from "./camera.js";
import { INK, groundColour } from "./palette.js";

/** @import { Map as WorldMap } from "/sdk/wire.js" */
/** @import { Camera } from "./camera.js" */

const SQUARE_PIXELS = 128;
const MAX_SQUARES = 800;
/** Set in a tile whose outline must not be bent. The bits below it are the ground. */
const SHARP = 0x100;
let seed = 1;
const LATTICE = Float32Array.from(
  { length: 4096 },
  () => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) / 2 ** 31,
);

export class Terrain {
  #tiles;
  #colours;
  /** @type {Map<string, HTMLCanvasElement>} */
  #squares = new Map();

  /** @param {WorldMap} map */
  constructor(map) {
    this.map = map;
    this.#colours = map.grounds.map((ground, index) => toRgb(groundColour(ground, index)));
    const coded = (/** @type {number} */ ground) => ground | (map.grounds[ground].opaque ? SHARP : 0);
    const tiles = (this.#tiles = new Uint16Array(map.columns * map.rows).fill(coded(0)));
    for (const { ground, column, row, columns, rows } of map.patches) {
      const end = Math.min(column + columns, map.columns);
      for (let y = row; y < row + rows; y++)
        tiles.fill(coded(ground), y * map.columns + column, y * map.columns + end);
    }
    for (const { from, to } of map.layout.rooms.flatMap((room) => room.areas)) {
      for (let y = from.y / map.tile; y < to.y / map.tile; y++) {
        for (let x = from.x / map.tile; x < to.x / map.tile; x++) tiles[y * map.columns + x] |= SHARP;
      }
    }
  }

  /** @type {(column: number, row: number) => boolean} */
  isOpaque(column, row) {
    return this.map.grounds[this.#tile(column, row) & 0xff].opaque;
  }

  /** @type {(pen: CanvasRenderingContext2D, camera: Camera) => void} */
  draw(pen, camera) {
    const { tile, columns, rows } = this.map;
    pen.fillStyle = INK.night;
    pen.fillRect(0, 0, camera.width, camera.height);
    const level = Math.round(Math.log2(camera.scale * tile));
    const side = (SQUARE_PIXELS / 2 ** level) * tile;
    const [from, to] = [camera.toMap({ x: 0, y: 0 }), camera.toMap({ x: camera.width, y: camera.height })];
    const density = pen.getTransform().a;
    // Whole device pixels leave no seam between squares.
    const corner = (/** @type {number} */ x, /** @type {number} */ y) => {
      const point = camera.toScreen({ x: x * side, y: y * side });
      return [point.x, point.y].map((part) => Math.round(part * density) / density);
    };
    for (let y = Math.max(0, Math.floor(from.y / side)); y * side < Math.min(to.y, rows * tile); y++) {
      for (let x = Math.max(0, Math.floor(from.x / side)); x * side < Math.min(to.x, columns * tile); x++) {
        const [[left, top], [right, bottom]] = [corner(x, y), corner(x + 1, y + 1)];
        pen.drawImage(this.#square(level, x, y), left, top, right - left, bottom - top);
      }
    }
  }

  /** @type {(level: number, x: number, y: number) => HTMLCanvasElement} */
  #square(level, x, y) {
    const key = `${level} ${x} ${y}`;
    const square = this.#squares.get(key) ?? this.#paint(2 ** -level, x * SQUARE_PIXELS, y * SQUARE_PIXELS);
    this.#squares.delete(key);
    this.#squares.set(key, square);
    if (this.#squares.size > MAX_SQUARES) this.#squares.delete(this.#squares.keys().next().value ?? key);
    return square;
  }

  /** @type {(tilesPerPixel: number, left: number, top: number) => HTMLCanvasElement} */
  #paint(tilesPerPixel, left, top) {
    const image = new ImageData(SQUARE_PIXELS, SQUARE_PIXELS);
    for (let index = 0; index < SQUARE_PIXELS ** 2; index++) {
      const x = (left + (index % SQUARE_PIXELS) + 0.5) * tilesPerPixel;
      const y = (top + Math.floor(index / SQUARE_PIXELS) + 0.5) * tilesPerPixel;
      if (x < this.map.columns && y < this.map.rows) this.#shade(image.data, index * 4, x, y);
    }
    const canvas = document.createElement("canvas");
    penOf(canvas, SQUARE_PIXELS, SQUARE_PIXELS).putImageData(image, 0, 0);
    return canvas;
  }

  /** @type {(pixels: Uint8ClampedArray, at: number, x: number, y: number) => void} */
  #shade(pixels, at, x, y) {
    const metres = this.map.tile / METRE;
    const [east, south] = [x * metres, y * metres];
    const [broad, fine] = [noise(east / 11, south / 11), noise(east / 2.3, south / 2.3)];
    const bendX = (noise(east / 29, south / 29) * 5 + broad * 3 + fine * 0.6) / metres;
    const bendY =
      (noise(east / 29 + 9, south / 29 + 40) * 5 + noise(east / 11 + 31, south / 11 + 17) * 3 - fine * 0.6) /
      metres;
    const tile = this.#bentTile(x, y, bendX, bendY);
    const { opaque, speed_percent } = this.map.grounds[tile & 0xff];
    let light =
      1 + (tile & SHARP ? 0.02 : 0.04) * (broad + fine * 0.7 + noise(east * 1.9, south * 1.9) * 0.5);
    const step = 0.35 / metres;
    if (opaque) light *= this.isOpaque(x - step / 2, y - step / 2) ? 1 : 1.3;
    else if (this.isOpaque(x - step, y - step)) light *= 0.72;
    else if (tile & SHARP) light *= (Math.floor(x) + Math.floor(y)) % 2 ? 1 : 1.04;
    else if (this.#bentTile(x, y - step * 2, bendX, bendY) !== tile) light *= speed_percent ? 0.92 : 0.8;
    const colour = this.#colours[tile & 0xff];
    for (let channel = 0; channel < 3; channel++) pixels[at + channel] = colour[channel] * light;
    pixels[at + 3] = 255;
  }

  /**
   * The tile to show at a point. Ground that stops a walker is bent little, so as not to mislead.
   * @type {(x: number, y: number, bendX: number, bendY: number) => number}
   */
  #bentTile(x, y, bendX, bendY) {
    const [exact, near] = [this.#tile(x, y), this.#tile(x + bendX / 5, y + bendY / 5)];
    if ((exact | near) & SHARP) return exact;
    const far = this.#tile(x + bendX, y + bendY);
    const { grounds } = this.map;
    return far & SHARP || !grounds[far].speed_percent || !grounds[near].speed_percent ? near : far;
  }

  /** @type {(x: number, y: number) => number} */
  #tile(x, y) {
    const { columns, rows } = this.map;
    return this.#tiles[
      Math.floor(Math.min(Math.max(y, 0), rows - 1)) * columns +
        Math.floor(Math.min(Math.max(x, 0), columns - 1))
    ];
  }
}

/**
 * Smooth noise from -1 to 1.
 * @type {(x: number, y: number) => number}
 */
function noise(x, y) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const [u, v] = [ease(x - column), ease(y - row)];
  const [west, east, north, south] = [column & 63, (column + 1) & 63, (row & 63) << 6, ((row + 1) & 63) << 6];
  const upper = LATTICE[north + west] * (1 - u) + LATTICE[north + east] * u;
  return upper * (1 - v) + (LATTICE[south + west] * (1 - u) + LATTICE[south + east] * u) * v;
}

/** @param {number} share */
const ease = (share) => share * share * (3 - 2 * share);

/** @param {string} colour */
function toRgb(colour) {
  const pen = penOf(document.createElement("canvas"), 1, 1);
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return pen.getImageData(0, 0, 1, 1).data;
}
