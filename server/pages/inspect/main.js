// The inspector: signs the operator in, then keeps asking the server and showing what it says.

import { byId, onSubmit, toast } from "../dom.js";
import { sentence } from "../words.js";
import { TokenRefused, hasToken, keepToken } from "./api.js";
import { showControls, watchControls } from "./controls.js";
import { showLog } from "./log.js";
import { Maps } from "./maps.js";
import { showPlots } from "./plots.js";
import { showSubject } from "./subject.js";
import { Watch } from "./watch.js";

const REST_MS = 120;
const RETRY_MS = 1000;

const watch = new Watch();
const maps = new Maps(watch);
watchControls(watch, maps);

/** @param {number} ms */
const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function signIn() {
  [byId("gate").hidden, byId("inspector").hidden] = [false, true];
  keepToken(await new Promise((resolve) => (submitToken = resolve)));
}

/** @type {(token: string) => void} */
let submitToken = () => {};
onSubmit("sign-in", (field) => submitToken(field("token")));

/** The link that the server prints has the token after its `#`, which no request carries. */
function takeTokenFromLink() {
  if (!location.hash) return;
  keepToken(location.hash.slice(1));
  submitToken(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", takeTokenFromLink);
takeTokenFromLink();

async function refresh() {
  const sight = await watch.look(maps.area());
  [byId("gate").hidden, byId("inspector").hidden] = [true, false];
  maps.take(sight);
  showControls(watch, maps, sight);
  showPlots(sight.status);
  showSubject(sight);
  showLog(watch, sight);
}

for (;;) {
  if (!hasToken()) await signIn();
  const started = performance.now();
  try {
    if (!document.hidden) await refresh();
    // Slow answers are asked for less often, so a busy server is not made busier.
    await rest(Math.max(REST_MS, Math.min(performance.now() - started, RETRY_MS)));
  } catch (error) {
    toast(sentence(error instanceof Error ? error.message : String(error)));
    if (!(error instanceof TokenRefused)) await rest(RETRY_MS);
  }
}
