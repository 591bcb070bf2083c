// Turns the mouse, fingers and keys into orders.

import { headingTo } from "/sdk/index.js";

import { byId, onSubmit } from "../dom.js";
import { figureAt } from "../drawing/figures.js";
import { watchGestures } from "../drawing/gestures.js";

/** @import { Game } from "./game.js" */
/** @import { Picture } from "./picture.js" */

/** By position on the keyboard, so that they suit any layout. @type {Record<string, [number, number]>} */
const DIRECTIONS = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** @type {(game: Game, picture: Picture) => void} */
export function watchControls(game, picture) {
  watchGestures(picture.canvas, {
    zoom: (factor) => picture.camera.zoom(factor),
    tap(point) {
      const own = game.client.ownActor;
      if (!own) return;
      const figure = figureAt(
        picture.camera,
        picture.figures.filter(({ id }) => id !== own.label),
        point,
      );
      game.target = figure?.id;
      game.steer({ GoTo: figure?.at ?? picture.camera.toMap(point) });
    },
  });
  watchKeys(game);
  onSubmit("note", (field) => game.give({ Guild: { Note: field("text") } }));
  const fold = byId("fold");
  fold.onclick = () => (fold.ariaExpanded = String(fold.ariaExpanded !== "true"));
}

/** @param {Game} game */
function watchKeys(game) {
  /** @type {Set<string>} */
  const held = new Set();
  const steer = () => {
    const [x, y] = [...held]
      .map((code) => DIRECTIONS[code])
      .reduce(([x, y], [dx, dy]) => [x + dx, y + dy], [0, 0]);
    game.steer(x || y ? { Walk: headingTo({ x: 0, y: 0 }, { x, y }) } : "Stop");
  };
  addEventListener("keydown", (event) => {
    const isForPage =
      event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey;
    if (isForPage || event.repeat || !game.client.ownActor) return;
    const offer =
      event.code === "KeyE"
        ? game.offers()[0]
        : game.abilities()[Number(event.code.replace("Digit", "")) - 1];
    if (offer) game.give(offer.order);
    if (event.code === "KeyM") game.steer("Auto");
    if (event.code === "Escape") [game.target, game.isChoosingRole] = [undefined, false];
    if (event.code in DIRECTIONS) {
      event.preventDefault();
      held.add(event.code);
      steer();
    }
  });
  addEventListener("keyup", (event) => held.delete(event.code) && steer());
  // A key let go in another window sends no event here.
  addEventListener("blur", () => {
    if (held.size === 0) return;
    held.clear();
    steer();
  });
}
