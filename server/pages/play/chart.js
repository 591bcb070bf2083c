// The Chart: a small map of the wider country, with all that the side believes of it.

import { METRE, variant } from "/sdk/index.js";

import { byId } from "../dom.js";
import { Camera } from "../drawing/camera.js";
import { drawFog } from "../drawing/fog.js";
import { PLACE_INK } from "../drawing/hearsay.js";
import { disc, ring } from "../drawing/marks.js";
import { INK } from "../drawing/palette.js";

/** @import { Position } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */
/** @import { Eye } from "../drawing/fog.js" */
/** @import { Terrain } from "../drawing/terrain.js" */

const WIDEST = 420 * METRE;
const INTERVAL_MS = 250;

export class Chart {
  #canvas = byId("chart", HTMLCanvasElement);
  #camera = new Camera();
  #drawnAt = 0;

  /** @type {(terrain: Terrain, belief: Belief, eyes: Eye[], own: Position, now: number) => void} */
  draw(terrain, belief, eyes, own, now) {
    if (now < this.#drawnAt + INTERVAL_MS || !this.#canvas.clientWidth) return;
    this.#drawnAt = now;
    const camera = this.#camera;
    const pen = camera.begin(this.#canvas);
    camera.fit(terrain.map);
    camera.zoom(
      Math.max(1, camera.width / Math.min(WIDEST, terrain.map.columns * terrain.map.tile) / camera.scale),
    );
    camera.centre = camera.keptOn(terrain.map, own, 0);
    terrain.draw(pen, camera);
    drawFog(pen, camera, terrain, eyes, belief);
    for (const { at } of terrain.map.landmarks) disc(pen, camera.toScreen(at), 2, INK.paper);
    for (const { at, category } of belief.places)
      ring(pen, camera.toScreen(at), category === "Food" ? 2 : 4.5, PLACE_INK[category]);
    for (const { payload } of belief.entries) {
      const [quest, sighting] = [variant(payload, "Quest"), variant(payload, "Sighting")];
      if (quest?.open) ring(pen, camera.toScreen(quest.at), 5, INK.quest);
      if (sighting && !sighting.dead) disc(pen, camera.toScreen(sighting.at), 2, INK.memory);
    }
    disc(pen, camera.toScreen(own), 4.5, INK.night);
    disc(pen, camera.toScreen(own), 3, INK.own);
  }
}
