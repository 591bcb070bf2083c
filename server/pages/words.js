// Figures and names as people read them.

import { METRE, distance, variant } from "/sdk/index.js";

/** @import { Custom, Map as WorldMap, Position } from "/sdk/wire.js" */

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

/** @param {number} seconds */
export const ago = (seconds) => (seconds < 1 ? "now" : `${duration(seconds)} ago`);

/** @param {number} seconds */
export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(rest)}`;
}

/** @param {number} count */
export function bytes(count) {
  if (count < 1000) return `${Math.round(count)} B`;
  return count < 1e6 ? `${(count / 1e3).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`;
}

/** @param {number} length */
export const metres = (length) => `${Math.round(length / METRE)} m`;

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A point by the landmark near it, or else by its coordinates.
 * @type {(map: WorldMap, at: Position) => string}
 */
export function whereabouts(map, at) {
  const near = map.landmarks.filter((landmark) => distance(landmark.at, at) < landmark.radius + 30 * METRE);
  const [nearest] = near.sort((a, b) => distance(a.at, at) - distance(b.at, at));
  return nearest ? `near ${nearest.name}` : `at ${Math.round(at.x / METRE)}, ${Math.round(at.y / METRE)}`;
}

/**
 * One of a game's own records, which the pages know nothing about.
 * @param {Custom} custom
 */
export function record({ name, fields }) {
  const parts = Object.entries(fields).map(([field, value]) => {
    const plain = variant(value, "Text") ?? variant(value, "Number") ?? variant(value, "Flag");
    return field === "text" ? String(plain) : plain === undefined ? field : `${field} ${plain}`;
  });
  return parts.length ? `${name}: ${parts.join(", ")}` : name;
}
