// The last minute of tick time, players and bytes, worked out from the server's running totals.

import { byId, h, show } from "../dom.js";
import { bytes } from "../words.js";

/** @import { Status } from "./api.js" */

const SAMPLE_MS = 1000;
const SAMPLES = 60;

/** @type {{ title: string, say: (value: number) => string, read: (now: Status, before: Status, seconds: number) => number, values: number[] }[]} */
const plots = [
  {
    title: "Tick time",
    say: (ms) => `${ms.toFixed(2)} ms`,
    read: (now, before) =>
      ((now.busy_seconds - before.busy_seconds) * 1000) / Math.max(1, now.ticks - before.ticks),
    values: [],
  },
  { title: "Players", say: String, read: (now) => now.players, values: [] },
  {
    title: "Sent",
    say: (rate) => `${bytes(rate)}/s`,
    read: (now, before, seconds) => (now.frame_bytes - before.frame_bytes) / seconds,
    values: [],
  },
];
/** @type {{ status: Status, at: number } | undefined} */
let last;

/** @param {Status} status */
export function showPlots(status) {
  const at = performance.now();
  if (last && at < last.at + SAMPLE_MS) return;
  for (const { read, values } of plots) {
    if (last && status.ticks >= last.status.ticks)
      values.push(read(status, last.status, (at - last.at) / 1000));
    if (values.length > SAMPLES) values.shift();
  }
  last = { status, at };
  show(
    byId("plots"),
    plots.map(({ title, say, values }, index) => {
      const top = Math.max(...values, 1e-9) * 1.15;
      const points = values.map(
        (value, sample) => `${(sample * 100) / Math.max(1, values.length - 1)}% ${96 - (96 * value) / top}%`,
      );
      const outline = `polygon(${["0% 100%", ...points, "100% 100%"].join()})`;
      return h(
        "div.plot",
        { title: `The last minute. Its highest was ${say(Math.max(...values, 0))}.` },
        h(
          "p",
          {},
          h(
            "small.faint",
            {},
            title,
            index === 0 && status.late_ticks > 0 && h("span.bad", {}, ` ${status.late_ticks} late`),
          ),
          h("b", {}, say(values.at(-1) ?? 0)),
        ),
        h("span", {}, h("i", { style: { "clip-path": outline } })),
      );
    }),
  );
}
