// The JavaScript SDK for Hearsay. Make a Client, give it orders, and draw its view.

export { Client } from "./client.js";
export { METRE, advance, distance, groundAt, headingTo } from "./motion.js";
export { Session } from "./session.js";
export { Actor } from "./sight.js";
export { variant, variantName } from "./variant.js";
export { View } from "./view.js";
