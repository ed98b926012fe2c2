// npm run test:runtimes: the packed package in Deno and Bun, which are installed outside the checkout.
import { deepStrictEqual, strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { sampleRequest } from "../../src/sample/sample.ts";
import { installedPackage, npm, setup } from "../support/packed.ts";

const RUNTIMES = [
  { name: "deno", version: "2.9.6", flags: ["run", "--allow-read"] },
  { name: "bun", version: "1.5.0", flags: [] },
];
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "context-ledger", "runtimes");

async function install(name: string, version: string) {
  const folder = join(CACHE, `${name}-${version}`);
  const done = join(folder, "installed");
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: { [name]: version } }));
    // Bun puts its program in place from a script, and an outer `--ignore-scripts` would reach this install.
    await npm(folder, "install", "--ignore-scripts=false", "--no-audit", "--no-fund");
    writeFileSync(done, "");
  }
  return join(folder, "node_modules", ".bin", name);
}

process.on("exit", setup());
const { project } = await installedPackage();
copyFileSync(new URL("smoke.mjs", import.meta.url), join(project, "smoke.mjs"));
writeFileSync(join(project, "request.json.gz"), gzipSync(JSON.stringify(sampleRequest())));

function smoke(command: string, flags: string[]) {
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
  const options = { cwd: project, env, encoding: "utf8", shell: process.platform === "win32" } as const;
  return JSON.parse(execFileSync(command, [...flags, "smoke.mjs"], options));
}

const { results: expected } = smoke("node", []);
for (const { name, version, flags } of RUNTIMES) {
  const { versions, results } = smoke(await install(name, version), flags);
  strictEqual(versions[name], version);
  strictEqual(results.engine, "wasm");
  strictEqual(results.status, "compacted");
  deepStrictEqual(results, expected);
  console.log(`${name} ${version}: the WASM engine gives the same results as in Node`);
}
