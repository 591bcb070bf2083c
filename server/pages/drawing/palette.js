// How a kind or a ground looks: as its properties say, or else as follows from its name.

import { METRE, variant } from "/sdk/index.js";

/** @import { Ground, KindInfo } from "/sdk/wire.js" */

/** The canvas's colours. style.css has the same ones. */
export const INK = {
  night: "#0d1119",
  paper: "#f3eee2",
  own: "#ffd479",
  food: "#b4e67c",
  company: "#86c9ff",
  quest: "#ffc857",
  danger: "#ff7a6e",
  memory: "#c4b2ff",
};

/** @type {WeakMap<KindInfo, { colour: string, size: number, glyph: string | undefined, isAlive: boolean }>} */
const looks = new WeakMap();

/** @param {KindInfo} kind */
export function lookOf(kind) {
  const { colour, size, glyph } = kind.properties;
  const look = looks.get(kind) ?? {
    colour: validColour(variant(colour, "Text")) ?? `hsl(${hue(kind.name)} 60% 62%)`,
    size: Math.min(Math.max(variant(size, "Number") ?? 1.2, 0.1), 50) * METRE,
    glyph: variant(glyph, "Text"),
    isAlive: kind.sight > 0,
  };
  looks.set(kind, look);
  return look;
}

/** @type {(ground: Ground, index: number) => string} */
export function groundColour({ name, properties, opaque, speed_percent }, index) {
  const passable = index === 0 ? "#84a065" : `hsl(${hue(name)} 20% 52%)`;
  return (
    validColour(variant(properties.colour, "Text")) ??
    (opaque ? "#59565a" : speed_percent ? passable : "#5b93bf")
  );
}

/** @param {string | undefined} text */
const validColour = (text) => (text && CSS.supports("color", text) ? text : undefined);

/** @param {string} name */
const hue = (name) => [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0) * 47) % 360, 0);

/**
 * How solidly to draw what was last true this many seconds ago.
 * @param {number} seconds
 */
export const freshness = (seconds) => 0.4 + 0.6 * Math.exp(-seconds / 45);
