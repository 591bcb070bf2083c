// The two Maps, truth and belief, drawn through one camera so that they line up.

import { METRE, advance, variant } from "/sdk/index.js";

import { byId } from "../dom.js";
import { Camera } from "../drawing/camera.js";
import { drawFigures, figureAt } from "../drawing/figures.js";
import { drawFog } from "../drawing/fog.js";
import { watchGestures } from "../drawing/gestures.js";
import { PLACE_INK, drawBelief, drawDoors, drawLandmarks, drawPlace } from "../drawing/hearsay.js";
import { ring } from "../drawing/marks.js";
import { INK } from "../drawing/palette.js";
import { Terrain } from "../drawing/terrain.js";

/** @import { Position } from "/sdk/wire.js" */
/** @import { Figure } from "../drawing/figures.js" */
/** @import { Pen } from "../drawing/marks.js" */
/** @import { Crowd, Subject } from "./api.js" */
/** @import { Sight, Watch } from "./watch.js" */

/** Actors are carried along their motion between answers, for at most this long. */
const MAX_GUESS_MS = 400;
/** A map no wider than this is shown whole. On a larger one the camera follows the chosen actor. */
const CLOSE_UP = 260 * METRE;
const FOLLOWING_SCALE = 3.6 / METRE;
/** Pixels beyond the edge that are fetched too, so that a drag finds them filled. */
const MARGIN = 80;

export class Maps {
  camera = new Camera();
  isFollowing = false;
  /** Takes the next tap instead of choosing an actor. @type {((at: Position) => void) | undefined} */
  onPlace;
  #canvases = [byId("truth", HTMLCanvasElement), byId("belief", HTMLCanvasElement)];
  /** @type {{ sight: Sight, at: number, terrain: Terrain } | undefined} */
  #latest;
  #isDirty = false;

  /** @param {Watch} watch */
  constructor(watch) {
    for (const canvas of this.#canvases) {
      watchGestures(canvas, {
        tap: (point) => this.#tap(watch, point),
        drag: (by) => this.#shift(by),
        zoom: (factor, about) => this.#zoom(factor, about),
      });
    }
    const draw = () => {
      requestAnimationFrame(draw);
      if (this.#isDirty || this.#latest?.sight.status.paused === false) this.#draw();
    };
    requestAnimationFrame(draw);
  }

  /** The part of the map to fetch. It is all of it before anything is known. @returns {Record<string, number>} */
  area() {
    if (!this.#latest) return {};
    const { camera } = this;
    const from = camera.toMap({ x: -MARGIN, y: -MARGIN });
    const to = camera.toMap({ x: camera.width + MARGIN, y: camera.height + MARGIN });
    const [west, north, east, south] = [from.x, from.y, to.x, to.y].map((edge) =>
      Math.min(Math.max(edge, 0), 2 ** 31 - 1),
    );
    return { west, north, east, south };
  }

  /** @param {Sight} sight */
  take(sight) {
    const { map } = sight.setting;
    const before = this.#latest;
    this.#latest = {
      sight,
      at: performance.now(),
      terrain: before?.terrain.map === map ? before.terrain : new Terrain(map),
    };
    this.#isDirty = true;
    if (before) return;
    this.camera.begin(this.#canvases[0]);
    this.fit();
    if (map.columns * map.tile > CLOSE_UP) this.follow();
  }

  fit() {
    if (this.#latest) this.camera.fit(this.#latest.sight.setting.map);
    [this.isFollowing, this.#isDirty] = [false, true];
  }

  follow() {
    this.camera.zoom(Math.max(1, FOLLOWING_SCALE / this.camera.scale));
    this.isFollowing = this.#isDirty = true;
  }

  /** @type {(watch: Watch, point: Position) => void} */
  #tap(watch, point) {
    if (this.onPlace) return this.onPlace(this.camera.toMap(point));
    if (this.#latest)
      watch.chosen =
        figureAt(this.camera, this.#figures(this.#latest.sight.scene), point)?.id ?? watch.chosen;
  }

  /** @param {Position} by */
  #shift(by) {
    const { camera } = this;
    camera.centre = camera.toMap({ x: camera.width / 2 - by.x, y: camera.height / 2 - by.y });
    [this.isFollowing, this.#isDirty] = [false, true];
  }

  /** @type {(factor: number, about: Position) => void} */
  #zoom(factor, about) {
    const anchor = this.camera.toMap(about);
    this.camera.zoom(factor);
    const moved = this.camera.toScreen(anchor);
    if (!this.isFollowing) this.#shift({ x: about.x - moved.x, y: about.y - moved.y });
    this.#isDirty = true;
  }

  /** @type {(crowd: Crowd) => Figure[]} */
  #figures({ actors, names }) {
    if (!this.#latest) return [];
    const { status, setting, subject } = this.#latest.sight;
    const ms = status.paused
      ? 0
      : Math.min((performance.now() - this.#latest.at) * status.speed, MAX_GUESS_MS);
    // A reload may add a kind between two calls.
    const known = actors.filter(([, kind]) => kind < setting.catalogue.kinds.length);
    return known.map(([id, kind, x, y, heading, speed, percent]) => ({
      id,
      kind: setting.catalogue.kinds[kind],
      at: advance({ x, y }, { heading, speed }, (ms * setting.tick_rate) / 1000),
      motion: { heading, speed },
      fullness: percent / 100,
      name: names[id],
      halo: id === subject?.id ? INK.own : subject?.allies.includes(id) ? INK.company : undefined,
    }));
  }

  #draw() {
    if (!this.#latest || byId("inspector").hidden) return;
    this.#isDirty = false;
    const [{ sight, terrain }, { camera }] = [this.#latest, this];
    const { scene, subject, belief, setting } = sight;
    const seen = subject ? this.#figures(subject.seen) : [];
    const eyes = seen.filter(({ halo }) => halo).map(({ at, kind }) => ({ at, range: kind.sight }));
    if (this.isFollowing)
      camera.centre = seen.find(({ id }) => id === subject?.id)?.at ?? subject?.at ?? camera.centre;
    const [truth, believed] = this.#canvases.map((canvas) => camera.begin(canvas));

    terrain.draw(truth, camera);
    drawDoors(truth, camera, setting.map, scene.doors);
    drawLandmarks(truth, camera, setting.map);
    for (const { at, range } of eyes)
      ring(truth, camera.toScreen(at), range * camera.scale, "rgb(255 240 200 / 0.55)", { width: 1 });
    drawFigures(truth, camera, this.#figures(scene));

    terrain.draw(believed, camera);
    drawFog(believed, camera, terrain, eyes, belief);
    drawLandmarks(believed, camera, setting.map);
    if (!subject || !belief) return;
    drawThoughts(believed, camera, subject);
    drawBelief(believed, camera, belief, seen);
    drawFigures(believed, camera, seen);
  }
}

/**
 * What only an operator can see of a mind: its threat map, its bad places too, and what it aims at.
 * @type {(pen: Pen, camera: Camera, subject: Subject) => void}
 */
function drawThoughts(pen, camera, { threats, memory, mind, at: from }) {
  for (const { centre, radius, peak } of threats) {
    const [{ x, y }, reach] = [camera.toScreen(centre), radius * camera.scale];
    const glow = pen.createRadialGradient(x, y, 0, x, y, reach);
    glow.addColorStop(0, `rgb(255 80 70 / ${Math.min(0.2 + peak * 0.6, 0.7)})`);
    glow.addColorStop(1, "rgb(255 80 70 / 0)");
    pen.fillStyle = glow;
    pen.fillRect(x - reach, y - reach, reach * 2, reach * 2);
  }
  for (const { topic, verdict, at } of memory) {
    const [category] = variant(topic, "Place") ?? [];
    if (at && category)
      drawPlace(pen, camera, { at, category }, verdict === "Good" ? PLACE_INK[category] : INK.danger);
  }
  const aim = mind.find((line) => line.is_chosen)?.at;
  if (!aim) return;
  pen.beginPath();
  for (const { x, y } of [from, aim].map((at) => camera.toScreen(at))) pen.lineTo(x, y);
  [pen.strokeStyle, pen.lineWidth] = [INK.own, 1.5];
  pen.setLineDash([2, 5]);
  pen.stroke();
  pen.setLineDash([]);
}
