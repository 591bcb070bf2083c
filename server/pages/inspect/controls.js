// What the operator can press: the pace, the choice of subject, and the actions.

import { byId, h, onSubmit, show, toast } from "../dom.js";
import { button, row, section } from "../panels/parts.js";
import { clock, sentence } from "../words.js";
import { call } from "./api.js";

/** @import { Maps } from "./maps.js" */
/** @import { Sight, Watch } from "./watch.js" */

const SPEEDS = [0.25, 1, 4, 16];
const MAX_PLAYER_ROWS = 50;
const MAX_OPTIONS = 300;

/** @type {(path: string, body: object, done?: string) => Promise<void>} */
const post = (path, body, done) =>
  call(path, body).then(
    () => (done ? toast(done, "good") : undefined),
    (error) => toast(sentence(error.message)),
  );

/** @type {(watch: Watch, maps: Maps) => void} */
export function watchControls(watch, maps) {
  const subject = byId("subject", HTMLSelectElement);
  subject.onchange = () => (watch.chosen = Number(subject.value));
  byId("fit").onclick = () => maps.fit();
  byId("follow").onclick = () => (maps.isFollowing ? (maps.isFollowing = false) : maps.follow());
  byId("move").onclick = () => {
    if (maps.onPlace) return (maps.onPlace = undefined);
    toast("Click where it should stand", "good");
    maps.onPlace = (to) => {
      maps.onPlace = undefined;
      post("move", { actor: watch.chosen, to }, "It moves in the next tick");
    };
  };
  onSubmit("announce", (field) => post("announce", { text: field("text") }, "Announced"));
  onSubmit("grant", (field) => {
    const [{ pool, kind }, amount] = [JSON.parse(field("gift")), Number(field("amount"))];
    const gift = pool ? { pool: { name: pool, amount } } : kind ? { kind } : { gold: amount };
    post("grant", { actor: watch.chosen, gift }, "Granted in the next tick");
  });
}

/** @type {(watch: Watch, maps: Maps, sight: Sight) => void} */
export function showControls(watch, maps, sight) {
  const { status, setting, scene } = sight;
  show(byId("world"), setting.name);
  show(byId("census"), `${scene.actors.length}${scene.cut_short ? "+" : ""} of ${status.actors} actors`);
  byId("follow").ariaPressed = String(maps.isFollowing);
  byId("move").ariaPressed = String(Boolean(maps.onPlace));
  showPace(sight);
  showSubjects(watch, sight);
  showGifts(sight);
  show(byId("players"), playersPanel(watch, sight));
}

/** @param {Sight} sight */
function showPace({ status: { tick, paused, speed }, setting: { tick_rate } }) {
  show(
    byId("pace"),
    h("time", { title: `Tick ${tick}` }, clock(tick / tick_rate)),
    button(paused ? "Resume" : "Pause", () => post("pace", { paused: !paused }), {
      class: paused ? "primary" : null,
    }),
    button("Step", () => post("step", { ticks: 1 }), { title: "Pause, and run one tick" }),
    button("+1 s", () => post("step", { ticks: tick_rate }), { title: "Pause, and run one second" }),
    h(
      "div.speeds",
      {},
      SPEEDS.map((each) =>
        button(`${each === 0.25 ? "¼" : each}×`, () => post("pace", { speed: each }), {
          "aria-pressed": each === speed,
        }),
      ),
    ),
  );
}

/** @type {(watch: Watch, sight: Sight) => void} */
function showSubjects(watch, { subject, scene, setting, lists: { sides, roll } }) {
  const select = byId("subject", HTMLSelectElement);
  // A list that is rebuilt while it is open would jump under the pointer.
  if (select.matches(":is(:open)")) return;
  const { kinds } = setting.catalogue;
  const oneOfEach = new Map(
    scene.actors.filter(([, kind]) => kinds[kind]?.sight).map(([id, kind]) => [kind, id]),
  );
  /** @type {[string, [number | null, string][]][]} */
  const groups = [
    [
      "Chosen",
      subject ? [[subject.id, subject.side ? `${subject.side} (${subject.name})` : subject.name]] : [],
    ],
    ["Parties", sides.filter((side) => side.is_party).map(({ name, members }) => [members[0], name])],
    ["Crews", sides.filter((side) => !side.is_party).map(({ name, members }) => [members[0], name])],
    ["Players", roll.players.map(({ name, actor }) => [actor, name])],
    ["In view", [...oneOfEach].sort(([a], [b]) => a - b).map(([kind, id]) => [id, kinds[kind].name])],
  ];
  show(
    select,
    groups
      .filter(([, options]) => options.length)
      .map(([label, options]) =>
        h(
          "optgroup",
          { label },
          options
            .slice(0, MAX_OPTIONS)
            .map(([value, text]) => h("option", { value, disabled: value === null }, text)),
        ),
      ),
  );
  select.value = String(watch.chosen);
}

/** @param {Sight} sight */
function showGifts({ subject, belief, setting: { catalogue } }) {
  byId("handling").hidden = !subject;
  if (!subject) return;
  /** @type {(gift: object, text: string) => HTMLElement} */
  const option = (gift, text) => h("option", { value: JSON.stringify(gift) }, text);
  show(
    byId("gift"),
    catalogue.kinds[subject.kind].pools.map(({ name }) => option({ pool: name }, name)),
    belief?.party && option({}, "gold"),
    catalogue.kinds.map(({ name }) => option({ kind: name }, `one ${name}`)),
  );
  show(
    byId("handled"),
    `Grant and Move apply to ${subject.name}. Every action is recorded, and replays with the world.`,
  );
}

/** @type {(watch: Watch, sight: Sight) => HTMLElement} */
function playersPanel(watch, { lists: { roll }, setting }) {
  const players = roll.players
    .slice(0, MAX_PLAYER_ROWS)
    .map(({ name: player, role, actor }) =>
      row(
        [player, h("small.faint", {}, ` ${setting.catalogue.roles[role ?? -1]?.name ?? ""}`)],
        [
          actor !== null && button("Watch", () => (watch.chosen = actor)),
          button("Kick", () => post("kick", { player }, `${player} is kicked`)),
          button("Ban", () => post("ban", { player }, `${player} is banned`)),
        ],
      ),
    );
  const bans = roll.bans.slice(0, MAX_PLAYER_ROWS).map(({ name: player }) =>
    row(
      [player, h("small.bad", {}, " banned")],
      button("Unban", () => post("unban", { player }, `${player} may return`)),
    ),
  );
  return section(
    "Players",
    `${roll.players.length} connected`,
    h("ul", {}, players, bans),
    !players.length &&
      h(
        "p.note",
        {},
        "Nobody is playing. ",
        h("a", { href: "/", target: "_blank" }, "Join in another tab"),
        ".",
      ),
  );
}
