// The chosen actor: what it knows, and why its mind chooses as it does.

import { distance, variant } from "/sdk/index.js";

import { byId, h, show } from "../dom.js";
import { PLACE_INK } from "../drawing/hearsay.js";
import { INK } from "../drawing/palette.js";
import { boardPanel } from "../panels/board.js";
import { avatar, meter, section } from "../panels/parts.js";
import { roomsPanel } from "../panels/rooms.js";
import { metres, sentence } from "../words.js";

/** @import { Catalogue } from "/sdk/wire.js" */
/** @import { Recollection, Score, Subject } from "./api.js" */
/** @import { Sight } from "./watch.js" */

const MEMORY_SLOTS = 25;

/** @param {Sight} sight */
export function showSubject({ subject, belief, setting: { catalogue } }) {
  if (!subject || !belief) {
    show(byId("known"), h("p.note", {}, "Click a creature on the map to see the world as it does."));
    return show(byId("mind"));
  }
  const hasMemory = subject.memory.length > 0 || subject.side === null;
  show(byId("known"), hasMemory && memoryPanel(catalogue, subject), boardPanel(belief), roomsPanel(belief));
  const kind = catalogue.kinds[subject.kind];
  const doing = [catalogue.actions[subject.action], subject.player && `played by ${subject.player}`]
    .filter(Boolean)
    .join(" · ");
  show(
    byId("mind"),
    h(
      "div.portrait",
      {},
      h("div.who", {}, avatar(kind), h("p", {}, h("b", {}, sentence(subject.name)), h("small", {}, doing))),
      h(
        "div.pools",
        {},
        kind.pools.map(({ name, max }, index) =>
          meter(name, subject.pools[index] / max, subject.pools[index]),
        ),
      ),
    ),
    mindPanel(subject),
  );
}

/** @type {(catalogue: Catalogue, subject: Subject) => HTMLElement} */
function memoryPanel(catalogue, subject) {
  const measured = subject.memory.filter(({ origin }) => origin);
  const told = measured.filter(({ origin }) => origin === "hearsay").length;
  const slots = Array.from({ length: MEMORY_SLOTS }, (_, slot) =>
    subject.memory[slot] ? memorySlot(catalogue, subject, subject.memory[slot]) : h("li.slot.empty"),
  );
  return section(
    "Memory",
    `${subject.memory.length} of ${MEMORY_SLOTS} slots`,
    h("ul.slots", {}, slots),
    measured.length > 0 &&
      h(
        "p.note",
        {},
        h("b.stale", {}, `${Math.round((100 * told) / measured.length)}% hearsay. `),
        told
          ? `It has never been to ${told} of these ${measured.length} places (dashed), and trusts them all the same.`
          : "So far it has been to every place that it remembers.",
      ),
  );
}

/** @type {(catalogue: Catalogue, subject: Subject, piece: Recollection) => HTMLElement} */
function memorySlot({ kinds }, subject, { topic, verdict, at, origin }) {
  const [category] = variant(topic, "Place") ?? [];
  const isGood = verdict === "Good";
  const what = category?.toLowerCase() ?? kinds[variant(topic, "Food") ?? -1]?.name;
  const color = isGood ? (category ? PLACE_INK[category] : INK.own) : INK.danger;
  return h(
    `li.slot.${origin ?? ""}`,
    { style: { color }, title: [verdict, what, origin].filter(Boolean).join(", ") },
    h("b", {}, isGood ? what : h("s", {}, what)),
    h("small", {}, at ? metres(distance(subject.at, at)) : isGood ? "edible" : "harmful"),
  );
}

/** Each action once, by its best target. @param {Subject} subject */
function mindPanel({ mind, at }) {
  const ranked = mind.toSorted((a, b) => Number(b.is_chosen) - Number(a.is_chosen) || b.score - a.score);
  const best = ranked.filter(
    (line, index) => ranked.findIndex(({ action }) => action === line.action) === index,
  );
  if (!best.length) return h("p.note", {}, "It has no mind.");
  const top = Math.max(best[0].score, 1e-6);
  const aim = (/** @type {Score} */ line) =>
    [line.target, line.at && metres(distance(at, line.at))].filter(Boolean).join(", ");
  const factors = (/** @type {Score} */ line) =>
    h(
      "div.tags",
      {},
      line.factors.map(([input, value, factor]) =>
        h(`span.tag.${factor ? "" : "bad"}`, {}, `${input} ${value.toFixed(2)} → ${factor.toFixed(2)}`),
      ),
    );
  return section(
    "Why it chooses",
    "input → factor",
    h(
      "ul",
      {},
      best.map((line) =>
        h(
          `li.score.${line.is_chosen ? "chosen" : ""}`,
          {},
          meter(
            [line.action, aim(line)].filter(Boolean).join(" · "),
            line.score / top,
            line.score.toFixed(2),
          ),
          factors(line),
        ),
      ),
    ),
  );
}
