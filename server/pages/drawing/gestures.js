// Turns a mouse or fingers on a canvas into taps, drags and zooms.

/** @import { Position } from "/sdk/wire.js" */

const TAP_PIXELS = 6;

/**
 * @param {HTMLElement} canvas
 * @param {{ tap: (point: Position) => void, zoom: (factor: number, about: Position) => void,
 *   drag?: (by: Position) => void }} on
 */
export function watchGestures(canvas, on) {
  /** @type {Map<number, Position>} */
  const pressed = new Map();
  let travelled = 0;
  const pointOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
  const spread = () => {
    const [a, b] = pressed.values();
    return Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    travelled = pressed.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (!from) return;
    const before = pressed.size > 1 ? spread() : 0;
    pressed.set(event.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    if (before) on.zoom(spread() / before, to);
    else if (travelled > TAP_PIXELS) on.drag?.({ x: to.x - from.x, y: to.y - from.y });
  });
  canvas.addEventListener("pointerup", (event) => {
    const isTap = travelled <= TAP_PIXELS || (!on.drag && travelled < Infinity);
    if (pressed.delete(event.pointerId) && isTap) on.tap(pointOf(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    on.zoom(Math.exp(-event.deltaY / 500), pointOf(event));
  });
}
