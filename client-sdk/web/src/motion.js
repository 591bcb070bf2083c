// The rule of movement, in the same integers as the server's.

/** @import { Map as WorldMap, Motion, Position } from "./wire.js" */

/** Positions and lengths on the wire are in units of 1/1024 m. */
export const METRE = 1024;

const SINES = Int32Array.from({ length: 256 }, (_, step) =>
  Math.round(16384 * Math.sin((step * Math.PI) / 128)),
);

/**
 * Where `ticks` steps from `from` end. Whole ticks give exactly the server's position.
 * @param {Position} from
 * @param {Motion} motion
 * @param {number} ticks
 * @returns {Position}
 */
export function advance(from, { heading, speed }, ticks) {
  return {
    x: from.x + ((speed * SINES[(heading + 64) & 255] + 8192) >> 14) * ticks,
    y: from.y + ((speed * SINES[heading] + 8192) >> 14) * ticks,
  };
}

/**
 * The heading, of 256 clockwise from east, that points most nearly from one place to another.
 * @type {(from: Position, to: Position) => number}
 */
export function headingTo(from, to) {
  return Math.round((Math.atan2(to.y - from.y, to.x - from.x) * 128) / Math.PI) & 255;
}

/** @type {(from: Position, to: Position) => number} */
export function distance(from, to) {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/**
 * The ground at a point, or nothing off the map.
 * @param {WorldMap} map
 * @param {Position} at
 */
export function groundAt(map, at) {
  const [x, y] = [Math.floor(at.x / map.tile), Math.floor(at.y / map.tile)];
  if (x < 0 || y < 0 || x >= map.columns || y >= map.rows) return undefined;
  const top = map.patches.findLast(
    ({ column, row, columns, rows }) => x >= column && x < column + columns && y >= row && y < row + rows,
  );
  return map.grounds[top?.ground ?? 0];
}

/**
 * The step of a walker at `from` who wants to go along `heading`. It slides along a wall.
 * @type {(map: WorldMap, from: Position, heading: number, pace: number) => Motion}
 */
export function walk(map, from, heading, pace) {
  const percent = (/** @type {Position} */ at) => groundAt(map, at)?.speed_percent ?? 0;
  const isClear = (/** @type {Motion} */ motion) => {
    const to = advance(from, motion, 1);
    return [to, { x: from.x, y: to.y }, { x: to.x, y: from.y }].every(percent);
  };
  const straight = { heading, speed: Math.min(Math.floor((pace * percent(from)) / 100), map.tile, 0xffff) };
  if (isClear(straight)) return straight;
  const { x, y } = advance({ x: 0, y: 0 }, straight, 1);
  const slides = [
    { heading: y > 0 ? 64 : 192, speed: Math.abs(y) },
    { heading: x > 0 ? 0 : 128, speed: Math.abs(x) },
  ].sort((a, b) => b.speed - a.speed);
  return slides.find((slide) => slide.speed > 0 && isClear(slide)) ?? { heading, speed: 0 };
}
