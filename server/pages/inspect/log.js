// A guild's log, newest first, with a line at each party's watermark.

import { byId, h, show } from "../dom.js";
import { describeEntry } from "../panels/board.js";
import { button, section } from "../panels/parts.js";
import { clock } from "../words.js";

/** @import { Log } from "./api.js" */
/** @import { Sight, Watch } from "./watch.js" */

const MAX_NAMES = 4;

/** @type {(watch: Watch, sight: Sight) => void} */
export function showLog(watch, { log, setting, belief, lists: { guilds } }) {
  byId("log").hidden = !log;
  if (!log) return;
  const own = log.readers.find(({ party }) => party === belief?.party?.name);
  const rows = log.records
    .toReversed()
    .flatMap(({ version, replaced_by, entry }, index, newestFirst) => [
      watermarks(log, version, newestFirst[index - 1]?.version ?? Infinity, own?.party),
      h(
        `li.record.${own && version > own.watermark ? "unread" : ""}.${replaced_by ? "replaced" : ""}`,
        {},
        h("b", {}, `v${version}`),
        h("span", {}, describeEntry(setting.map, entry)),
        h("span.aside", {}, clock(entry.time / setting.tick_rate)),
      ),
    ]);
  const next = guilds[(guilds.indexOf(watch.guild ?? "") + 1) % guilds.length];
  show(
    byId("log"),
    section(
      `Guild log: ${watch.guild}`,
      `head v${log.head} · ${log.held} held`,
      guilds.length > 1 && !own && button("Next guild", () => (watch.guild = next)),
      h("ul", {}, rows, watermarks(log, 0, log.records[0]?.version ?? Infinity, own?.party)),
    ),
  );
}

/**
 * The parties whose watermarks lie from one version up to another.
 * @type {(log: Log, from: number, before: number, chosen: string | undefined) => HTMLElement | false}
 */
function watermarks({ readers }, from, before, chosen) {
  const here = readers.filter(({ watermark }) => watermark >= from && watermark < before);
  here.sort(
    (a, b) => Number(b.party === chosen) - Number(a.party === chosen) || a.party.localeCompare(b.party),
  );
  const tags = here
    .slice(0, MAX_NAMES)
    .map(({ party, watermark, has_snapshot }) =>
      h(
        `span.tag.${party === chosen ? "own" : "stale"}`,
        {},
        `${party} read to v${watermark}${has_snapshot ? ", snapshot" : ""}`,
      ),
    );
  return (
    here.length > 0 &&
    h(
      "li.watermark",
      {},
      tags,
      here.length > MAX_NAMES && h("span.tag", {}, `${here.length - MAX_NAMES} more`),
    )
  );
}
