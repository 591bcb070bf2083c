// Reads Rust enums, which take serde's JSON form: `"Stop"`, or `{ Walk: 64 }`.

/**
 * What a value holds if it is the variant of this name, such as `variant(fact, "Place")`.
 * @template T
 * @template {T extends object ? keyof T : never} Name
 * @param {T} value
 * @param {Name} name
 * @returns {(T extends Record<Name, infer Held> ? Held : never) | undefined}
 */
export function variant(value, name) {
  return /** @type {any} */ (value)?.[name];
}

/**
 * The name of the variant that a value is.
 * @param {string | object} value
 */
export function variantName(value) {
  return typeof value === "string" ? value : Object.keys(value)[0];
}
