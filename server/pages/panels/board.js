// A party's board: its quests and its news, each with its age.

import { variant } from "/sdk/index.js";

import { h } from "../dom.js";
import { freshness } from "../drawing/palette.js";
import { ago, duration, record, sentence, whereabouts } from "../words.js";
import { button, row, section } from "./parts.js";

/** @import { Entry, GuildOrder, Map as WorldMap, PartyStatus, Quest } from "/sdk/wire.js" */
/** @import { Belief } from "../belief.js" */
/** @typedef {(order: GuildOrder) => unknown} Give */

const MAX_ROWS = 8;

/**
 * @param {Belief} belief
 * @param {Give} [give] Gives the player's orders. Without it there are no buttons.
 */
export function boardPanel(belief, give) {
  const { party, entries, setting } = belief;
  if (!party) return [];
  const notices = entries.flatMap(({ time, payload }) => {
    const quest = variant(payload, "Quest");
    return quest?.open
      ? [
          {
            quest,
            time,
            rank: quest.name === party.task?.quest.name ? 0 : belief.claimant(quest.name) ? 2 : 1,
          },
        ]
      : [];
  });
  const news = entries
    .filter(({ payload }) => !("Quest" in payload || "Claim" in payload))
    .sort((a, b) => b.time - a.time);
  return [
    partySection(belief, party, give),
    section(
      "Quests",
      `${notices.length} open`,
      !notices.length && h("p.note", {}, "The party has heard of none."),
      notices
        .sort((a, b) => a.rank - b.rank)
        .slice(0, MAX_ROWS)
        .map(({ quest, time }) => notice(belief, party, quest, time, give)),
    ),
    news.length > 0 &&
      section(
        "News",
        "",
        h(
          "ul",
          {},
          news
            .slice(0, MAX_ROWS)
            .map((entry) =>
              row(
                describeEntry(setting.map, entry),
                ago(belief.age(entry.time)),
                0.3 + 0.7 * freshness(belief.age(entry.time)),
              ),
            ),
        ),
      ),
  ];
}

/** @type {(belief: Belief, party: PartyStatus, give?: Give) => HTMLElement} */
function partySection(belief, { name, guild, members, out_of_touch_since: since }, give) {
  const touch =
    since === null
      ? h("span.tag.good", {}, "in touch")
      : h("span.tag.stale", {}, `last read ${duration(belief.age(since))} ago`);
  return section(
    `Party ${name}`,
    guild ? touch : "no guild",
    h(
      "ul",
      {},
      members.map((member) => row(member.name, `level ${member.level} · ${member.gold} gold`)),
    ),
    give &&
      guild &&
      since !== null &&
      h("p.note", {}, "Your copy of the board is ageing. Reach the hall or a waystone to post and read."),
    give && members.length > 1 && button("Leave party", () => give("LeaveParty")),
  );
}

/** @type {(belief: Belief, party: PartyStatus, quest: Quest, time: number, give?: Give) => HTMLElement} */
function notice(belief, { task }, quest, time, give) {
  const [isOurs, holder] = [task?.quest.name === quest.name, belief.claimant(quest.name)];
  const standing = isOurs ? task?.progress.toLowerCase() : holder ? `claimed by ${holder}` : "unclaimed";
  return h(
    `article.notice.${isOurs ? "ours" : ""}`,
    {},
    h("h3", {}, h("span", {}, sentence(quest.text || quest.name)), h("b", {}, `${quest.bounty} gold`)),
    h(
      "p",
      {},
      h(
        "span",
        {},
        `${sentence(whereabouts(belief.setting.map, quest.at))} · level ${quest.level} · ${standing} · ${ago(belief.age(time))}`,
      ),
      give && isOurs && button("Give up", () => give("GiveUp")),
      give && !isOurs && !holder && button("Claim", () => give({ Claim: quest.name })),
    ),
  );
}

/** @type {(map: WorldMap, entry: Entry) => string} */
export function describeEntry(map, { key, payload }) {
  if ("Quest" in payload) {
    const { name, open, bounty, at } = payload.Quest;
    return open ? `Quest ${name}: ${bounty} gold, ${whereabouts(map, at)}` : `Quest ${name} is withdrawn`;
  }
  if ("Claim" in payload) {
    const { party, quest } = payload.Claim;
    return party ? `${party} claims ${quest}` : `The claim on ${quest} is given up`;
  }
  if ("Sighting" in payload) {
    const { name, kind, count, dead, at } = payload.Sighting;
    return `${sentence(name ?? (count > 1 ? `${count} × ${kind}` : kind))} seen ${dead ? "dead " : ""}${whereabouts(map, at)}`;
  }
  if ("Report" in payload)
    return `${payload.Report.party} on ${payload.Report.quest}: ${payload.Report.progress.toLowerCase()}`;
  return "Custom" in payload ? record(payload.Custom) : key;
}
