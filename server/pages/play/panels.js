// Everything on the play page that is not the map.

import { byId, h, show } from "../dom.js";
import { PLACE_INK } from "../drawing/hearsay.js";
import { boardPanel } from "../panels/board.js";
import { avatar, button, kindName, meter, row, section } from "../panels/parts.js";
import { roomsPanel } from "../panels/rooms.js";
import { ago, bytes, metres, record, sentence } from "../words.js";

/** @import { Actor, Client } from "/sdk/index.js" */
/** @import { Setting } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */
/** @import { Game } from "./game.js" */

const STATES = {
  connecting: "Connecting",
  playing: "Connected",
  reconnecting: "Reconnecting",
  closed: "Disconnected",
};
const COMPASS = ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"];
const RATE_WINDOW_MS = 3000;
/** @type {{ at: number, total: number }[]} */
const readings = [];

/** @param {Game} game */
export function showPanels(game) {
  const { client, belief } = game;
  const own = client.ownActor;
  showLink(client);
  const isPlaying = own && !game.isChoosingRole && client.state !== "closed";
  document.body.dataset.stage = isPlaying ? "playing" : "welcome";
  if (client.state === "closed") return showTrouble(client.close?.text || "the server ended the connection");
  if (!belief)
    return show(
      byId("roles"),
      h("p.note", {}, client.close ? `Still trying: ${client.close.text}` : "Joining the world…"),
    );
  show(byId("world"), belief.setting.name);
  if (!isPlaying) return showRoles(game, belief.setting);
  byId("hint").hidden = game.hasSteered;
  byId("note").hidden = !belief.party;
  show(byId("self"), selfCard(game, belief.setting, own));
  show(
    byId("offers"),
    game
      .offers()
      .slice(0, 6)
      .map(({ text, order }, index) =>
        h("button.primary", { onclick: () => game.give(order) }, text, index === 0 && h("kbd", {}, "E")),
      ),
  );
  show(
    byId("known"),
    memoryPanel(client, belief),
    boardPanel(belief, (order) => game.give({ Guild: order })),
    roomsPanel(belief),
    loadPanel(game, belief.setting, own),
    belief.notes.length > 0 &&
      section(
        "Notes",
        "",
        h(
          "ul",
          {},
          belief.notes.map((note) => row(record(note), "")),
        ),
      ),
  );
  show(byId("journal"), journalPanel(game, belief));
}

/** @param {string} text */
export function showTrouble(text) {
  show(
    byId("roles"),
    h(
      "p.trouble",
      { role: "alert" },
      sentence(text),
      button("Join again", () => location.reload(), { class: "primary" }),
    ),
  );
}

/** @param {Client} client */
function showLink({ state, close, bytesReceived }) {
  const now = performance.now();
  readings.push({ at: now, total: bytesReceived });
  while (readings[0].at < now - RATE_WINDOW_MS) readings.shift();
  const rate = ((bytesReceived - readings[0].total) * 1000) / Math.max(now - readings[0].at, 1000);
  byId("link").title = state === "playing" ? "All that the server has sent this page" : (close?.text ?? "");
  show(
    byId("link"),
    h(`i.dot.${state}`),
    h("span.state", {}, STATES[state]),
    h("span.faint", {}, bytes(bytesReceived), h("span.wide", {}, " received"), ` · ${bytes(rate)}/s`),
  );
}

/** @type {(game: Game, setting: Setting) => void} */
function showRoles(game, { catalogue }) {
  const hasDied = game.journal.some(({ text }) => text.startsWith("You died"));
  show(
    byId("roles"),
    h(
      "h2",
      {},
      !catalogue.roles.length
        ? "This world has no roles for players"
        : hasDied && !game.client.ownActor
          ? "You died. Choose again"
          : "Choose who to be",
    ),
    h(
      "div.roles",
      {},
      catalogue.roles.map(({ name, description }) =>
        h(
          "button.role",
          { onclick: () => game.take(name), "data-role": name },
          h("b", {}, sentence(name)),
          h("span", {}, description),
        ),
      ),
    ),
    game.client.ownActor && button("Back to the game", () => (game.isChoosingRole = false)),
  );
}

/** @type {(game: Game, setting: Setting, own: Actor) => HTMLElement[]} */
function selfCard(game, { catalogue }, own) {
  const kind = catalogue.kinds[own.kind];
  const isAutomatic = game.client.view.seat?.automatic;
  const effects = own.details?.effects.map(({ effect }) => catalogue.effects[effect].name) ?? [];
  const doing = [catalogue.actions[own.action], ...effects, isAutomatic && "by its own mind"]
    .filter(Boolean)
    .join(" · ");
  return [
    h(
      "div.who",
      {},
      avatar(kind),
      h("p", {}, h("b", {}, own.details?.name ?? sentence(kind.name)), h("small", {}, doing)),
    ),
    h(
      "div.pools",
      {},
      kind.pools.map(({ name, max }, index) =>
        meter(name, (own.pool(index) ?? 0) / max, own.pool(index) ?? 0),
      ),
    ),
    h(
      "div.actions",
      {},
      game
        .abilities()
        .map(({ text, order }, index) =>
          h("button", { onclick: () => game.give(order) }, text, index < 9 && h("kbd", {}, index + 1)),
        ),
      h(
        "button",
        {
          onclick: () => game.steer(isAutomatic ? "Stop" : "Auto"),
          "aria-pressed": isAutomatic,
          title: "Let its own mind steer",
        },
        "Auto",
        h("kbd", {}, "M"),
      ),
      button("Switch", () => (game.isChoosingRole = true), { title: "Be somebody else" }),
    ),
  ];
}

/** @type {(client: Client, belief: Belief) => HTMLElement | false} */
function memoryPanel(client, { places, party, rooms }) {
  if (!places.length && (party || rooms.size)) return false;
  const rows = /** @type {const} */ (["Food", "Company"]).flatMap((category) =>
    client
      .arrows(category)
      .slice(0, 3)
      .map(({ heading, distance }) =>
        row(
          [h("i.swatch.believed", { style: { color: PLACE_INK[category] } }), category],
          `${metres(distance)} ${COMPASS[((heading + 16) & 255) >> 5]}`,
        ),
      ),
  );
  return section(
    "Memory",
    `${places.length} good places`,
    h("ul", {}, rows),
    h(
      "p.note",
      {},
      "Some it found, and some it heard of from others of its kind. It cannot tell which, and neither can you.",
    ),
  );
}

/** @type {(game: Game, setting: Setting, own: Actor) => HTMLElement | false} */
function loadPanel(game, { catalogue }, own) {
  const rows = (own.details?.carries ?? []).map((label) =>
    row(kindName(catalogue.kinds[game.client.view.actor(label)?.kind ?? -1]), [
      button("Use", () => game.give({ Crew: { Use: label } })),
      button("Drop", () => game.give({ Crew: { Drop: label } })),
    ]),
  );
  return rows.length > 0 && section("Carrying", "", h("ul", {}, rows));
}

/** @type {(game: Game, belief: Belief) => HTMLElement} */
function journalPanel({ journal }, belief) {
  const rows = journal
    .slice(0, 12)
    .map(({ tick, text, count, tone }) =>
      row(
        [h(`span.${tone}`, {}, text), count > 1 && h("small.faint", {}, ` ×${count}`)],
        ago(belief.age(tick)),
      ),
    );
  return section(
    "Journal",
    "only what you witness",
    rows.length ? h("ul", {}, rows) : h("p.note", {}, "Nothing has happened in sight yet."),
  );
}
