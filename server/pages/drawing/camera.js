// The Camera: which part of the map a canvas shows. Screen points are in CSS pixels.

import { METRE } from "/sdk/index.js";

/** @import { Map as WorldMap, Position } from "/sdk/wire.js" */

const MAX_SCALE = 64 / METRE;
const MIN_SCALE = 0.02 / METRE;

export class Camera {
  /** @type {Position} */
  centre = { x: 0, y: 0 };
  /** Pixels for each unit of the map. */
  scale = 12 / METRE;
  width = 1;
  height = 1;

  /** @param {Position} at */
  toScreen({ x, y }) {
    return {
      x: (x - this.centre.x) * this.scale + this.width / 2,
      y: (y - this.centre.y) * this.scale + this.height / 2,
    };
  }

  /** @param {Position} point */
  toMap({ x, y }) {
    return {
      x: Math.round((x - this.width / 2) / this.scale + this.centre.x),
      y: Math.round((y - this.height / 2) / this.scale + this.centre.y),
    };
  }

  /** @type {(point: Position, margin: number) => boolean} */
  shows({ x, y }, margin) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = Math.min(Math.max(this.scale * factor, MIN_SCALE), MAX_SCALE);
  }

  /**
   * The centre nearest to a point that shows nothing beyond the map's sides, and at most `slack`
   * pixels beyond its top and bottom, where controls may cover it.
   * @param {WorldMap} map
   * @param {Position} at
   */
  keptOn({ tile, columns, rows }, at, slack = 110) {
    /** @type {(place: number, tiles: number, pixels: number) => number} */
    const keep = (place, tiles, pixels) => {
      const inset = Math.min(pixels / 2 / this.scale, (tiles * tile) / 2);
      return Math.min(Math.max(place, inset), tiles * tile - inset);
    };
    return { x: keep(at.x, columns, this.width), y: keep(at.y, rows, this.height - slack * 2) };
  }

  /** @param {WorldMap} map */
  fit({ tile, columns, rows }) {
    this.centre = { x: (columns * tile) / 2, y: (rows * tile) / 2 };
    this.zoom(Math.min(this.width / columns, this.height / rows) / tile / this.scale);
  }

  /**
   * Takes the size of a canvas, and gives a context that draws on it in CSS pixels.
   * @param {HTMLCanvasElement} canvas
   */
  begin(canvas) {
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const density = Math.min(devicePixelRatio, 2);
    const pen = penOf(canvas, this.width * density, this.height * density);
    pen.setTransform(density, 0, 0, density, 0, 0);
    return pen;
  }
}

/**
 * The context of a canvas that is given this size in pixels.
 * @type {(canvas: HTMLCanvasElement, width: number, height: number) => CanvasRenderingContext2D}
 */
export function penOf(canvas, width, height) {
  [width, height] = [width, height].map((side) => Math.max(1, Math.ceil(side)));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}
