// The Picture: the player's view of the map, drawn afresh for every screen frame.

import { METRE, distance, variant } from "/sdk/index.js";

import { Camera } from "../drawing/camera.js";
import { drawFigures, radiusOf } from "../drawing/figures.js";
import { drawFog } from "../drawing/fog.js";
import { PLACE_INK, drawBelief, drawLandmarks } from "../drawing/hearsay.js";
import { caption, pointer, ring } from "../drawing/marks.js";
import { INK } from "../drawing/palette.js";
import { Terrain } from "../drawing/terrain.js";
import { metres } from "../words.js";
import { Chart } from "./chart.js";

/** @import { Actor } from "/sdk/index.js" */
/** @import { Position, Setting } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */
/** @import { Figure } from "../drawing/figures.js" */
/** @import { Pen } from "../drawing/marks.js" */
/** @import { Game } from "./game.js" */

const FOLLOW_MS = 120;
const HIT_MS = 350;
const ARROW_ORBIT_PIXELS = 58;

export class Picture {
  camera = new Camera();
  /** What was last drawn. @type {Figure[]} */
  figures = [];
  #game;
  #chart = new Chart();
  /** @type {Terrain | undefined} */
  #terrain;
  /** The role and kind that the zoom was last chosen for. */
  #framed = "";
  #drawnAt = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Game} game
   */
  constructor(canvas, game) {
    this.canvas = canvas;
    this.#game = game;
  }

  /** @param {number} now */
  draw(now) {
    const { belief, client } = this.#game;
    if (!belief) return;
    const { camera } = this;
    const pen = camera.begin(this.canvas);
    if (this.#terrain?.map !== belief.setting.map) this.#terrain = new Terrain(belief.setting.map);
    const carried = new Set(client.view.actors.flatMap((actor) => actor.details?.carries ?? []));
    const standing = client.view.actors.filter((actor) => !carried.has(actor.label));
    this.figures = standing.map((actor) => this.#figure(belief.setting, actor, now));
    const own = this.figures.find((figure) => figure.id === client.view.seat?.actor);
    const allies = this.figures.filter((figure, index) => figure === own || standing[index].details?.ally);
    this.#aim(belief.setting, own, now);

    this.#terrain.draw(pen, camera);
    const eyes = allies.map(({ at, kind }) => ({ at, range: kind.sight }));
    drawFog(pen, camera, this.#terrain, eyes, belief);
    drawLandmarks(pen, camera, belief.setting.map);
    drawBelief(pen, camera, belief, this.figures);
    drawFigures(pen, camera, this.figures);
    this.#drawHits(pen, now);
    if (!own) return;
    this.#drawGuides(pen, belief, own, now);
    this.#chart.draw(this.#terrain, belief, eyes, own.at, now);
  }

  /** @type {(setting: Setting, actor: Actor, now: number) => Figure} */
  #figure({ catalogue }, actor, now) {
    const { client, target } = this.#game;
    const [kind, { label, motion, details }] = [catalogue.kinds[actor.kind], actor];
    const pool = kind.pools.findIndex((each) => each.public);
    const isOwn = label === client.view.seat?.actor;
    return {
      id: label,
      kind,
      motion,
      at: client.position(actor, now),
      fullness: pool < 0 ? undefined : (actor.pool(pool) ?? 0) / kind.pools[pool].max,
      name: isOwn ? "you" : (details?.name ?? (label === target ? kind.name : null)),
      badge: variant(catalogue.effects[details?.effects[0]?.effect ?? -1]?.properties.glyph, "Text"),
      halo: isOwn ? INK.own : label === target ? INK.paper : details?.ally ? INK.company : undefined,
    };
  }

  /** @type {(setting: Setting, own: Figure | undefined, now: number) => void} */
  #aim({ map }, own, now) {
    const { camera } = this;
    const kept = Math.exp((this.#drawnAt - now) / FOLLOW_MS);
    const framing = own ? own.kind.name : this.#framed || "map";
    if (framing !== this.#framed) {
      const span = Math.min(
        (own?.kind.sight ?? 100 * METRE) * 2.9,
        Math.max(map.columns, map.rows) * map.tile,
      );
      camera.fit(map);
      camera.zoom(
        Math.sqrt(Math.min(camera.width, camera.height) * camera.height) /
          Math.max(span, 16 * METRE) /
          camera.scale,
      );
      camera.centre = own?.at ?? camera.centre;
    }
    [this.#framed, this.#drawnAt] = [framing, now];
    if (!own) return;
    const goal = camera.keptOn(map, own.at);
    const toward = (/** @type {"x" | "y"} */ axis) => goal[axis] + (camera.centre[axis] - goal[axis]) * kept;
    camera.centre = { x: toward("x"), y: toward("y") };
  }

  /** @type {(pen: Pen, now: number) => void} */
  #drawHits(pen, now) {
    for (const { label, at } of this.#game.hits) {
      const [share, figure] = [(now - at) / HIT_MS, this.figures.find(({ id }) => id === label)];
      if (share >= 1 || !figure?.kind.sight) continue;
      pen.globalAlpha = 1 - share;
      ring(
        pen,
        this.camera.toScreen(figure.at),
        radiusOf(this.camera, figure.kind) + 14 * share,
        INK.danger,
        { width: 3 },
      );
      pen.globalAlpha = 1;
    }
  }

  /** The destination, and arrows to the nearest remembered places and the party's quest.
   * @type {(pen: Pen, belief: Belief, own: Figure, now: number) => void} */
  #drawGuides(pen, belief, own, now) {
    const { client, destination } = this.#game;
    if (destination && distance(destination, own.at) > METRE && own.motion?.speed) {
      ring(pen, this.camera.toScreen(destination), 7 + Math.sin(now / 160), INK.own, { width: 2 });
    }
    for (const category of /** @type {const} */ (["Food", "Company"])) {
      const nearest = client
        .arrows(category, now)
        .find((arrow) => arrow.distance * this.camera.scale > ARROW_ORBIT_PIXELS * 3.5);
      if (nearest)
        this.#drawArrow(pen, own.at, nearest.place.at, PLACE_INK[category], category === "Company" ? 1 : 0);
    }
    const quest = belief.party?.task?.quest;
    if (quest) this.#drawArrow(pen, own.at, quest.at, INK.quest, 0);
  }

  /** @type {(pen: Pen, from: Position, to: Position, colour: string, lane: number) => void} */
  #drawArrow(pen, from, to, colour, lane) {
    const [centre, angle] = [this.camera.toScreen(from), Math.atan2(to.y - from.y, to.x - from.x)];
    const out = ARROW_ORBIT_PIXELS + lane * 50;
    pointer(pen, centre, angle, out - 2, 14, INK.night);
    pointer(pen, centre, angle, out, 10, colour);
    caption(
      pen,
      { x: centre.x + Math.cos(angle) * (out + 32), y: centre.y + Math.sin(angle) * (out + 26) },
      metres(distance(from, to)),
      colour,
    );
  }
}
