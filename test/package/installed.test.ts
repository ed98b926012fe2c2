import { execFileSync } from "node:child_process";
import { beforeAll, expect, test } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { sampleRequest } from "../../src/sample/sample.ts";
import { installedPackage } from "../support/packed.ts";

const request = JSON.stringify(sampleRequest());
const { text } = buildPacket(sampleRequest());

let installed: Awaited<ReturnType<typeof installedPackage>>;
beforeAll(async () => {
  installed = await installedPackage();
});

function run(file: string, ...args: string[]) {
  return execFileSync(file, args, { cwd: installed.project, input: request, encoding: "utf8", stdio: "pipe" });
}

const PRINT_PACKET = `const { text, receipt } = library.buildPacket(JSON.parse(fs.readFileSync(0, "utf8")));
  console.log(JSON.stringify({ text, engine: receipt.engine }));`;
const BY_IMPORT = `import fs from "node:fs"; import * as library from "context-ledger"; ${PRINT_PACKET}`;
const BY_REQUIRE = `const fs = require("node:fs"), library = require("context-ledger"); ${PRINT_PACKET}`;

const BY_RESOLVED_PATH = `const fs = require("node:fs"), { href } = require("node:url").pathToFileURL(require.resolve("context-ledger"));
  import(href).then((library) => { ${PRINT_PACKET} });`;

test("the command prints the packet", () => {
  expect(run(installed.command, "packet", "-").trimEnd()).toBe(text.trimEnd());
});

test.each([
  ["through import", ["--input-type=module", "--eval", BY_IMPORT], "wasm"],
  ["through require", ["--input-type=commonjs", "--eval", BY_REQUIRE], "wasm"],
  [
    "through an import of the path that require resolves",
    ["--input-type=commonjs", "--eval", BY_RESOLVED_PATH],
    "wasm",
  ],
  ["where there is no WebAssembly", ["--jitless", "--input-type=module", "--eval", BY_IMPORT], "js"],
])("the library works %s", (_, args, engine) => {
  expect(JSON.parse(run(process.execPath, ...args))).toEqual({ text, engine });
});

test("import and require reach the same copy of the code", () => {
  const script = `import("context-ledger").then(({ ContextLedgerError }) =>
    console.log(ContextLedgerError === require("context-ledger").ContextLedgerError));`;
  expect(run(process.execPath, "--input-type=commonjs", "--eval", script)).toBe("true\n");
});
