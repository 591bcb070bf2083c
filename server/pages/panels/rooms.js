// What a crew knows, room by room.

import { variant } from "/sdk/index.js";

import { h } from "../dom.js";
import { ago, sentence } from "../words.js";
import { kindName, section } from "./parts.js";

/** @import { RoomNews } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */

const MAX_ROOMS = 12;

/** @param {Belief} belief */
export function roomsPanel(belief) {
  if (!belief.rooms.size && !belief.trackers.size) return false;
  const { rooms } = belief.setting.map.layout;
  const known = [...belief.rooms].filter(([id]) => rooms[id]);
  const lastIn = (/** @type {RoomNews} */ { explored }) =>
    explored === "Now" ? belief.tick + 1 : (variant(explored, "Until") ?? -1);
  const explored = known.filter(([, news]) => news.explored !== "Never").length;
  known.sort(([, a], [, b]) => lastIn(b) - lastIn(a));
  return section(
    "Rooms",
    `${explored} of ${rooms.length} explored`,
    known.slice(0, MAX_ROOMS).map(([id, news]) => roomCard(belief, id, news)),
  );
}

/** @type {(belief: Belief, id: number, news: RoomNews) => HTMLElement} */
function roomCard(belief, id, { explored, enemies }) {
  const { map, catalogue } = belief.setting;
  const until = variant(explored, "Until");
  const things = [...belief.trackers.values()]
    .filter((tracker) => tracker.room === id)
    .map(({ kind, count, sort, searched }) =>
      h(
        `span.tag.${sort === "Enemy" ? "bad" : ""}`,
        {},
        kindName(catalogue.kinds[kind]),
        count > 1 && ` ×${count}`,
        searched !== null && " ✓",
      ),
    );
  const when = explored === "Now" ? "here" : until === undefined ? "never entered" : ago(belief.age(until));
  return h(
    `article.notice.${explored === "Now" ? "ours" : enemies ? "hostile" : ""}`,
    {},
    h("h3", {}, h("span", {}, sentence(map.layout.rooms[id].name)), h("small", {}, when)),
    things.length > 0 && h("div.tags", {}, things),
  );
}
