// Calls the operator's API with their token, and names the types of its answers.

/** @import * as Wire from "/sdk/wire.js" */
/**
 * @typedef {{ tick: number, actors: number, players: number, setting_epoch: number, paused: boolean,
 *   speed: number, ticks: number, late_ticks: number, busy_seconds: number, frame_bytes: number }} Status
 * @typedef {{ actors: number[][], names: Record<number, string> }} Crowd
 * @typedef {Crowd & { tick: number, cut_short: boolean, doors: [number, Wire.DoorState][] }} Scene
 * @typedef {{ topic: { Place: [Wire.PlaceCategory, number] } | { Food: number }, verdict: "Good" | "Bad",
 *   at: Wire.Position | null, origin: "visited" | "hearsay" | null }} Recollection
 * @typedef {{ action: string, target: string | null, at: Wire.Position | null, score: number,
 *   is_chosen: boolean, factors: [string, number, number][] }} Score
 * @typedef {{ tick: number, id: number, name: string, kind: number, at: Wire.Position, action: number,
 *   pools: number[], player: string | null, side: string | null, allies: number[], seen: Crowd,
 *   memory: Recollection[], facts: Wire.Fact[], mind: Score[],
 *   threats: { centre: Wire.Position, radius: number, peak: number }[] }} Subject
 * @typedef {{ name: string, is_party: boolean, members: number[] }} Side
 * @typedef {{ players: { name: string, guest: boolean, role: number | null, actor: number | null }[],
 *   bans: { name: string, reason: string }[] }} Roll
 * @typedef {{ head: number, held: number, readers: { party: string, watermark: number, has_snapshot: boolean }[],
 *   records: { version: number, replaced_by: number | null, entry: Wire.Entry }[] }} Log
 */

/** Kept for the tab alone and sent as a header, so that no other site's page can make use of it. */
const TOKEN_KEY = "hearsay-operator";

export class TokenRefused extends Error {}

/** @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(TOKEN_KEY, token);
export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/**
 * Gets a path under `/api`, or posts to it if there is a body. What is not found is undefined.
 * @type {(path: string, body?: object) => Promise<any>}
 */
export async function call(path, body) {
  const response = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: {
      authorization: `Bearer ${encodeURI(sessionStorage.getItem(TOKEN_KEY) ?? "")}`,
      "content-type": "application/json",
    },
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("the server does not answer")));
  if (response.status === 401) {
    sessionStorage.removeItem(TOKEN_KEY);
    throw new TokenRefused("that is not the operator's token");
  }
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
