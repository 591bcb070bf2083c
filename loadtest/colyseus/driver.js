// A script's end of its talk with `hearsay-loadtest compare`: one line of JSON each way for each step.

import process from "node:process";
import { createInterface } from "node:readline";

// A script ends with its input, so that it never outlives the comparison.
const input = createInterface({ input: process.stdin }).on("close", () => process.exit());
const lines = input[Symbol.asyncIterator]();
// Standard output is for replies alone.
console.log = console.info = console.error;

/** @returns {Promise<any>} */
export async function request() {
  return JSON.parse((await lines.next()).value);
}

/** @param {unknown} value */
export function reply(value) {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Milliseconds since 1970, which processes agree on. */
export function now() {
  return performance.timeOrigin + performance.now();
}

/** Starts a stopwatch, and gives the function that reads it. */
export function stopwatch() {
  const [started, cpu] = [now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(cpu);
    return { seconds: (now() - started) / 1000, cpuSeconds: (user + system) / 1e6 };
  };
}

/** @param {number[]} values */
export function percentiles(values) {
  const sorted = Float64Array.from(values).sort();
  const at = (/** @type {number} */ share) => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return { p50: at(0.5), p99: at(0.99), max: at(1) };
}
