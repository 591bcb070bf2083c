// Small pieces that the panels of both pages are built from.

import { h } from "../dom.js";
import { lookOf } from "../drawing/palette.js";

/** @import { KindInfo } from "/sdk/wire.js" */
/** @import { Children } from "../dom.js" */

/** @type {(title: string, aside: Children, ...body: Children[]) => HTMLElement} */
export const section = (title, aside, ...body) =>
  h("section", {}, h("h2", {}, title, h("span", {}, aside)), ...body);

/** @type {(main: Children, aside: Children, opacity?: number) => HTMLElement} */
export const row = (main, aside, opacity = 1) =>
  h("li.row", { style: { opacity: opacity.toFixed(2) } }, h("span", {}, main), h("span.aside", {}, aside));

/** @type {(text: string, onclick: () => unknown, attributes?: Record<string, unknown>) => HTMLElement} */
export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

/** @type {(name: string, share: number, figure: string | number) => HTMLElement} */
export function meter(name, share, figure) {
  const fill = h("i", { style: { width: `${Math.round(100 * Math.min(Math.max(share, 0), 1))}%` } });
  return h("div.meter", {}, h("span", {}, name), h("span.track", {}, fill), h("b", {}, figure));
}

/** @param {KindInfo} kind */
export function avatar(kind) {
  const { colour, glyph } = lookOf(kind);
  return h(
    "span.avatar",
    { style: { "--tint": colour }, "aria-hidden": true },
    glyph ?? [...kind.name][0]?.toUpperCase(),
  );
}

/** @param {KindInfo | undefined} kind */
export const kindName = (kind) => (kind ? `${lookOf(kind).glyph ?? ""} ${kind.name}`.trim() : "something");
