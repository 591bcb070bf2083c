// Draws actors: creatures as tokens, things as their glyph, and both as dots from far away.

import { METRE } from "/sdk/index.js";

import { caption, disc, glyph, pointer, ring } from "./marks.js";
import { INK, lookOf } from "./palette.js";

/** @import { KindInfo, Motion, Position } from "/sdk/wire.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./marks.js" */
/**
 * @typedef {object} Figure An actor, as much as it takes to draw it.
 * @property {number} id
 * @property {KindInfo} kind
 * @property {Position} at
 * @property {Motion} [motion]
 * @property {number} [fullness] How full its first public pool is, from 0 to 1.
 * @property {string | null} [name]
 * @property {string} [badge] The glyph of an effect.
 * @property {string} [halo] The colour of a ring that singles it out.
 */

/** Below this many pixels to the metre, or above this many figures, the unnamed are dots. */
const DOT_SCALE = 2.2 / METRE;
const MAX_TOKENS = 700;

/** @type {(pen: Pen, camera: Camera, figures: Figure[]) => void} */
export function drawFigures(pen, camera, figures) {
  const isFar = camera.scale < DOT_SCALE || figures.length > MAX_TOKENS;
  /** @type {Figure[][]} */
  const layers = [[], [], []];
  for (const figure of figures) {
    const { colour, isAlive } = lookOf(figure.kind);
    const at = camera.toScreen(figure.at);
    if (!camera.shows(at, 60)) continue;
    if (isFar && !figure.halo && !figure.name) {
      const side = isAlive ? 3 : 2;
      pen.fillStyle = colour;
      pen.fillRect(at.x - side / 2, at.y - side / 2, side, side);
    } else {
      layers[figure.halo ? 2 : Number(isAlive)].push(figure);
    }
  }
  for (const figure of layers.flat()) drawFigure(pen, camera, figure);
  drawNames(pen, camera, layers.flat());
}

/**
 * A name that would cover another is left out. The player's own, or the chosen actor's, comes first.
 * @type {(pen: Pen, camera: Camera, figures: Figure[]) => void}
 */
function drawNames(pen, camera, figures) {
  const named = figures
    .filter(({ name }) => name)
    .sort((a, b) => Number(b.halo === INK.own) - Number(a.halo === INK.own));
  /** @type {Position[]} */
  const taken = [];
  for (const { name, at, kind, halo } of named) {
    const point = camera.toScreen(at);
    point.y += radiusOf(camera, kind) + 13;
    if (taken.some(({ x, y }) => Math.abs(x - point.x) < 70 && Math.abs(y - point.y) < 24)) continue;
    taken.push(point);
    caption(pen, point, name ?? "", halo ?? INK.paper);
  }
}

/** @type {(camera: Camera, kind: KindInfo) => number} */
export function radiusOf(camera, kind) {
  const { size, isAlive } = lookOf(kind);
  const least = isAlive
    ? Math.min(7 + (camera.scale * METRE) / 2, 13)
    : Math.min(3 + (camera.scale * METRE) / 2, 9);
  return Math.max((size * camera.scale) / 2, least);
}

/** @type {(pen: Pen, camera: Camera, figure: Figure) => void} */
export function drawFigure(pen, camera, { kind, at, motion, fullness = 1, badge, halo }) {
  const [look, point, radius] = [lookOf(kind), camera.toScreen(at), radiusOf(camera, kind)];
  if (look.glyph && !look.isAlive) {
    glyph(pen, point, look.glyph, radius * (1.1 + 0.8 * fullness));
  } else {
    disc(pen, { x: point.x + 1, y: point.y + 2 }, radius + 1, "rgb(0 0 0 / 0.28)");
    if (motion?.speed)
      pointer(pen, point, (motion.heading * Math.PI) / 128, radius, radius * 0.42, halo ?? INK.paper);
    disc(pen, point, radius, look.glyph ? INK.paper : look.colour);
    ring(pen, point, radius, look.glyph ? look.colour : INK.paper);
    glyph(
      pen,
      point,
      look.glyph ?? ([...kind.name][0] ?? "").toUpperCase(),
      radius * (look.glyph ? 1.25 : 1.05),
    );
  }
  if (halo) ring(pen, point, radius + 3, halo, { width: 2.5 });
  if (look.isAlive && fullness < 0.98) drawBar(pen, { x: point.x, y: point.y - radius - 8 }, fullness);
  if (badge) glyph(pen, { x: point.x + radius, y: point.y - radius * 0.7 }, badge, 12);
}

/** @type {(pen: Pen, at: Position, share: number) => void} */
function drawBar(pen, { x, y }, share) {
  pen.fillStyle = INK.night;
  pen.fillRect(x - 12, y - 1, 24, 5);
  pen.fillStyle = share < 0.35 ? INK.danger : INK.food;
  pen.fillRect(x - 11, y, 22 * share, 3);
}

/**
 * The figure under a point on the screen.
 * @type {(camera: Camera, figures: Figure[], point: Position) => Figure | undefined}
 */
export function figureAt(camera, figures, point) {
  const gap = (/** @type {Figure} */ figure) => {
    const at = camera.toScreen(figure.at);
    return Math.hypot(at.x - point.x, at.y - point.y);
  };
  const under = figures.filter((figure) => gap(figure) < radiusOf(camera, figure.kind) + 4);
  return under.sort((a, b) => Number(b.kind.sight > 0) - Number(a.kind.sight > 0) || gap(a) - gap(b))[0];
}
