// Draws what is not seen but believed, each thing faded by its age, and the public landmarks.

import { METRE, distance, variant } from "/sdk/index.js";

import { ago } from "../words.js";
import { drawFigure, radiusOf } from "./figures.js";
import { caption, disc, glyph, ring } from "./marks.js";
import { INK, freshness } from "./palette.js";

/** @import { DoorState, KindInfo, Map as WorldMap, Place, Position } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Figure } from "./figures.js" */
/** @import { Pen } from "./marks.js" */

export const PLACE_INK = { Food: INK.food, Company: INK.company };
const DOOR_INK = { Open: "rgb(243 238 226 / 0.25)", Shut: "#c89b62", Locked: INK.danger };
/** Below this scale there is no room for small captions. */
const CAPTION_SCALE = 2.5 / METRE;

/** @type {(pen: Pen, camera: Camera, map: WorldMap) => void} */
export function drawLandmarks(pen, camera, map) {
  const areFew = map.landmarks.length < 20;
  if (!areFew && camera.scale < CAPTION_SCALE / 3) return;
  for (const { name, at, radius } of map.landmarks) {
    const [point, reach] = [camera.toScreen(at), Math.max(radius * camera.scale, 4)];
    if (!camera.shows(point, reach + 80)) continue;
    disc(pen, point, reach, "rgb(243 238 226 / 0.12)");
    ring(pen, point, reach, "rgb(243 238 226 / 0.55)", { width: 1 });
    const isTitled = areFew || camera.scale > CAPTION_SCALE;
    if (isTitled)
      caption(pen, { x: point.x, y: point.y - Math.max(reach, 14) - 10 }, name, INK.paper, "italic 500 12px");
  }
}

/** @type {(pen: Pen, camera: Camera, map: WorldMap, doors: Iterable<[number, DoorState]>) => void} */
export function drawDoors(pen, camera, map, doors) {
  const side = map.tile * camera.scale * 0.84;
  for (const [id, state] of doors) {
    const door = map.layout.doors[id];
    if (!door?.shuts) continue;
    const { x, y } = camera.toScreen(door.at);
    pen.fillStyle = DOOR_INK[state];
    pen.fillRect(x - side / 2, y - side / 2, side, side);
    if (state === "Locked" && side > 10) glyph(pen, { x, y }, "🔒", Math.min(side * 0.6, 16));
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Belief} belief
 * @param {Figure[]} seen What is in sight needs no ghost.
 */
export function drawBelief(pen, camera, belief, seen) {
  const { map, catalogue } = belief.setting;
  drawDoors(pen, camera, map, belief.doors);
  drawRooms(pen, camera, belief);
  for (const place of belief.places) {
    const isInRange = seen.some(
      ({ halo, at, kind }) => halo === INK.own && distance(at, place.at) < kind.sight,
    );
    drawPlace(pen, camera, place, PLACE_INK[place.category], !isInRange);
  }
  for (const { kind, at, count, last_seen } of belief.trackers.values()) {
    if (last_seen !== null)
      drawGhost(pen, camera, catalogue.kinds[kind], at, belief.age(last_seen), count > 1 ? `${count}×` : "");
  }
  for (const { time, payload } of belief.entries) {
    const [quest, sighting] = [variant(payload, "Quest"), variant(payload, "Sighting")];
    if (quest?.open)
      drawQuest(pen, camera, quest.at, `${quest.name} · ${quest.bounty} gold`, belief.age(time));
    const kind = catalogue.kinds.find(({ name }) => name === sighting?.kind);
    if (!kind || !sighting || sighting.dead) continue;
    const isInSight = seen.some(
      (figure) => figure.kind === kind && distance(figure.at, sighting.at) < 12 * METRE,
    );
    if (!isInSight)
      drawGhost(
        pen,
        camera,
        kind,
        sighting.at,
        belief.age(time),
        sighting.count > 1 ? `${sighting.count}×` : "",
      );
  }
}

/** @type {(pen: Pen, camera: Camera, place: Place, colour: string, isTitled?: boolean) => void} */
export function drawPlace(pen, camera, { at, category }, colour, isTitled = true) {
  // One place can be remembered for two things, and both must show.
  const isCompany = category === "Company";
  const [point, radius] = [
    camera.toScreen(at),
    Math.max((isCompany ? 4.4 : 3.2) * METRE * camera.scale, isCompany ? 7 : 4),
  ];
  if (!camera.shows(point, radius + 40)) return;
  pen.globalAlpha = 0.1;
  disc(pen, point, radius, colour);
  pen.globalAlpha = 0.8;
  ring(pen, point, radius, colour, { isDashed: true });
  if (isTitled && camera.scale > CAPTION_SCALE * 2)
    caption(pen, { x: point.x, y: point.y + (isCompany ? -radius - 9 : 0) }, category.toLowerCase(), colour);
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, camera: Camera, kind: KindInfo, at: Position, seconds: number, count: string) => void} */
function drawGhost(pen, camera, kind, at, seconds, count) {
  const [point, radius] = [camera.toScreen(at), radiusOf(camera, kind) + 4];
  if (!camera.shows(point, 60)) return;
  pen.globalAlpha = freshness(seconds) * 0.75;
  drawFigure(pen, camera, { id: 0, kind, at });
  pen.globalAlpha = freshness(seconds);
  ring(pen, point, radius, INK.memory, { isDashed: true });
  if (kind.sight > 0)
    caption(pen, { x: point.x, y: point.y + radius + 9 }, `${count} ${ago(seconds)}`, INK.memory, "500 10px");
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, camera: Camera, at: Position, text: string, seconds: number) => void} */
function drawQuest(pen, camera, at, text, seconds) {
  const point = camera.toScreen(at);
  pen.globalAlpha = Math.max(freshness(seconds), 0.85);
  ring(pen, point, 20, INK.quest, { isDashed: true, width: 2 });
  caption(pen, { x: point.x, y: point.y + 38 }, text, INK.quest);
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, camera: Camera, belief: Belief) => void} */
function drawRooms(pen, camera, belief) {
  for (const [id, { explored, enemies }] of belief.rooms) {
    const room = belief.setting.map.layout.rooms[id];
    if (!room) continue;
    const until = variant(explored, "Until");
    pen.globalAlpha = enemies ? 0.16 : until === undefined ? 0 : 0.16 * freshness(belief.age(until));
    pen.fillStyle = enemies ? INK.danger : INK.memory;
    for (const { from, to } of room.areas) {
      const { x, y } = camera.toScreen(from);
      pen.fillRect(x, y, (to.x - from.x) * camera.scale, (to.y - from.y) * camera.scale);
    }
    pen.globalAlpha = 0.75;
    const title = { x: camera.toScreen(room.centre).x, y: camera.toScreen(room.areas[0].from).y + 11 };
    if (camera.scale > CAPTION_SCALE * 2) caption(pen, title, room.name, INK.paper, "italic 500 11px");
    pen.globalAlpha = 1;
  }
}
