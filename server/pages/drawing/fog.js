// Darkens whatever a side's eyes do not reach. It is only a picture: the server decides what is sent.

import { penOf } from "./camera.js";

/** @import { Position } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Terrain } from "./terrain.js" */
/** @typedef {{ at: Position, range: number }} Eye */

const FOG = "rgb(13 17 30 / 0.76)";
const RAYS = 360;
/** Fog is drawn this much smaller than the screen, which is cheap and softens its edges. */
const SHRINK = 4;
const sheet = document.createElement("canvas");

/** @type {(pen: CanvasRenderingContext2D, camera: Camera, terrain: Terrain, eyes: Eye[], belief?: Belief) => void} */
export function drawFog(pen, camera, terrain, eyes, belief) {
  const fog = penOf(sheet, camera.width / SHRINK, camera.height / SHRINK);
  fog.setTransform(1 / SHRINK, 0, 0, 1 / SHRINK, 0, 0);
  fog.globalCompositeOperation = "copy";
  fog.fillStyle = FOG;
  fog.fillRect(0, 0, sheet.width * SHRINK, sheet.height * SHRINK);
  fog.globalCompositeOperation = "destination-out";
  const { tile, columns, layout } = terrain.map;
  const shut = [...(belief?.doors ?? [])]
    .filter(([, state]) => state !== "Open")
    .map(([id]) => layout.doors[id].at);
  const barred = new Set(shut.map(({ x, y }) => Math.floor(y / tile) * columns + Math.floor(x / tile)));
  /** @type {(column: number, row: number) => boolean} */
  const blocks = (column, row) => terrain.isOpaque(column, row) || barred.has(row * columns + column);
  for (const eye of eyes) clearAround(fog, camera, eye, tile, blocks);
  pen.drawImage(sheet, 0, 0, sheet.width * SHRINK, sheet.height * SHRINK);
}

/** @type {(fog: CanvasRenderingContext2D, camera: Camera, eye: Eye, tile: number, blocks: (column: number, row: number) => boolean) => void} */
function clearAround(fog, camera, { at, range }, tile, blocks) {
  const [centre, radius] = [camera.toScreen(at), range * camera.scale];
  if (!camera.shows(centre, radius)) return;
  fog.beginPath();
  for (let ray = 0; ray < RAYS; ray++) {
    const [dx, dy] = [Math.cos((ray * 2 * Math.PI) / RAYS), Math.sin((ray * 2 * Math.PI) / RAYS)];
    const reach =
      cast({ x: at.x / tile, y: at.y / tile }, dx, dy, range / tile, blocks) * tile * camera.scale;
    fog.lineTo(centre.x + dx * reach, centre.y + dy * reach);
  }
  const light = fog.createRadialGradient(centre.x, centre.y, 0, centre.x, centre.y, radius);
  light.addColorStop(0.6, "#000");
  light.addColorStop(0.94, "rgb(0 0 0 / 0.72)");
  light.addColorStop(1, "rgb(0 0 0 / 0.2)");
  fog.fillStyle = light;
  fog.fill();
}

/**
 * How many tiles a ray goes. It ends a little inside a wall, so that the wall's face is lit.
 * @type {(from: Position, dx: number, dy: number, limit: number, blocks: (column: number, row: number) => boolean) => number}
 */
function cast(from, dx, dy, limit, blocks) {
  let [column, row] = [Math.floor(from.x), Math.floor(from.y)];
  for (;;) {
    const toColumn = Math.abs((column + Number(dx > 0) - from.x) / (dx || 1e-9));
    const toRow = Math.abs((row + Number(dy > 0) - from.y) / (dy || 1e-9));
    const gone = Math.min(toColumn, toRow);
    if (gone >= limit) return limit;
    if (toColumn < toRow) column += dx > 0 ? 1 : -1;
    else row += dy > 0 ? 1 : -1;
    if (blocks(column, row)) return Math.min(gone + 0.6, limit);
  }
}
