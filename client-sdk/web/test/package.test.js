// The SDK as another project gets it from `npm pack`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const GAME = `import { Session, variant } from "hearsay-client";
const session = new Session();
// @ts-expect-error There is no such order.
if (session.state === "playing") session.order({ Fly: 1 });
console.log(variant(await session.order({ Walk: 64 }), "Err")?.text ?? session.state);
`;

test("the packed SDK runs, and its types check a game's orders", (t) => {
  const game = mkdtempSync(join(tmpdir(), "hearsay-"));
  t.after(() => rmSync(game, { recursive: true }));
  const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" }).trim();
  const sdk = join(import.meta.dirname, "..");
  const archive = run(sdk, "npm", "pack", "--silent", "--pack-destination", game);
  mkdirSync(join(game, "node_modules/hearsay-client"), { recursive: true });
  run(game, "tar", "xf", archive, "--strip-components=1", "-C", "node_modules/hearsay-client");
  writeFileSync(join(game, "game.mjs"), GAME);
  const tsc = join(sdk, "../../node_modules/typescript/bin/tsc");
  run(
    game,
    process.execPath,
    tsc,
    ..."game.mjs --allowJs --checkJs --strict --noEmit --module nodenext".split(" "),
  );
  assert.equal(run(game, process.execPath, "game.mjs"), "connecting");
});
