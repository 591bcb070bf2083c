// The few shapes that everything on the map is made of. Points are on the screen.

import { penOf } from "./camera.js";
import { INK } from "./palette.js";

/** @import { Position } from "/sdk/wire.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const FONT = "Inter, system-ui, sans-serif";
/** Emoji are slow to draw as text, so each is drawn once at each of a few sizes. @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/** @type {(pen: Pen, at: Position, radius: number, colour: string) => void} */
export function disc(pen, { x, y }, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {(pen: Pen, at: Position, radius: number, colour: string, style?: { width?: number, isDashed?: boolean }) => void} */
export function ring(pen, { x, y }, radius, colour, { width = 1.5, isDashed = false } = {}) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.setLineDash(isDashed ? [4, 4] : []);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * A small triangle `out` pixels from a point, pointing away from it.
 * @type {(pen: Pen, from: Position, angle: number, out: number, size: number, colour: string) => void}
 */
export function pointer(pen, { x, y }, angle, out, size, colour) {
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  pen.beginPath();
  for (const [along, across] of [
    [size * 1.2, 0],
    [0, size * 0.8],
    [size * 0.25, 0],
    [0, -size * 0.8],
  ]) {
    pen.lineTo(x + dx * (out + along) - dy * across, y + dy * (out + along) + dx * across);
  }
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {(pen: Pen, at: Position, text: string, colour?: string, style?: string) => void} */
export function caption(pen, { x, y }, text, colour = INK.paper, style = "600 11px") {
  Object.assign(pen, {
    font: `${style} ${FONT}`,
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  Object.assign(pen, { strokeStyle: "rgb(13 17 25 / 0.75)", lineWidth: 3, fillStyle: colour });
  const short = text.length > 40 ? `${text.slice(0, 39)}…` : text;
  pen.strokeText(short, x, y);
  pen.fillText(short, x, y);
}

/** @type {(pen: Pen, at: Position, text: string, size: number) => void} */
export function glyph(pen, { x, y }, text, size) {
  const pixels = Math.min(2 ** Math.ceil(Math.log2(size * devicePixelRatio)), 256);
  const key = `${pixels} ${text}`;
  let sprite = sprites.get(key);
  if (!sprite) {
    sprites.set(key, (sprite = document.createElement("canvas")));
    const stamp = penOf(sprite, pixels * 1.5, pixels * 1.5);
    Object.assign(stamp, {
      font: `700 ${pixels}px ${FONT}`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: INK.night,
    });
    stamp.fillText(text, pixels * 0.75, pixels * 0.8);
  }
  pen.drawImage(sprite, x - size * 0.75, y - size * 0.75, size * 1.5, size * 1.5);
}
