// The play page: joins the server that served it, and runs the picture, the controls and the panels.

import { Client } from "/sdk/index.js";

import { byId, onSubmit } from "../dom.js";
import { watchControls } from "./controls.js";
import { Game } from "./game.js";
import { showPanels, showTrouble } from "./panels.js";
import { Picture } from "./picture.js";

const PANEL_INTERVAL_MS = 200;
/** Kept for each tab, so that a reload is the same player and a second tab is another. */
const RESUME_KEY = "hearsay-resume";

/** @param {string | undefined} token */
function play(token) {
  const client = new Client("/connect.json", {
    token,
    resume: token ? undefined : (JSON.parse(sessionStorage.getItem(RESUME_KEY) ?? "null") ?? undefined),
    onFrame: (parts) => game.handleFrame(parts),
    onState(state) {
      if (state === "playing") sessionStorage.setItem(RESUME_KEY, JSON.stringify(client.resume));
      if (state === "closed") sessionStorage.removeItem(RESUME_KEY);
    },
  });
  const game = new Game(client);
  const picture = new Picture(byId("map", HTMLCanvasElement), game);
  watchControls(game, picture);
  setInterval(() => showPanels(game), PANEL_INTERVAL_MS);
  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    picture.draw(performance.now());
  });
  // For trying the SDK in the browser's console.
  Object.assign(globalThis, { hearsay: client });
}

async function start() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
  history.replaceState(null, "", location.pathname);
  const { guests } = await (await fetch("/connect.json")).json();
  if (guests || token || sessionStorage.getItem(RESUME_KEY)) return play(token);
  byId("sign-in").hidden = false;
  const given = await new Promise((resolve) => onSubmit("sign-in", (field) => resolve(field("token"))));
  byId("sign-in").hidden = true;
  play(given);
}

start().catch((error) => showTrouble(error.message));
