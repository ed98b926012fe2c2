import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle, FIRST_COUNTS, importing, ROOT, type Runtime, raceStarts } from "./runtime.ts";

/** A folder inside the package, from where the package's own name resolves. */
const scratch = mkdtempSync(join(ROOT, "bench", ".scratch-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
let scripts = 0;

function save(source: string): string {
  const path = join(scratch, `${scripts++}.mjs`);
  writeFileSync(path, source);
  return path;
}

function run<Result>(script: string, input = "", flags: readonly string[] = []): Result {
  const stdio = ["pipe", "pipe", "inherit"] as const;
  return JSON.parse(execFileSync(process.execPath, [...flags, script], { input, encoding: "utf8", stdio: [...stdio] }));
}

/** Calls an export of one of the benchmark's files in a new process, free of the TypeScript loader that runs this one. */
export async function callInNode<Result>(file: string, name: string, body: string): Promise<Result> {
  const source = `${importing(name, file)} import { buffer } from "node:stream/consumers";
    const body = (await buffer(process.stdin)).toString();
    console.log(JSON.stringify(await ${name}(library, body, () => performance.now())));`;
  return run(save(await bundle(source, "node")), body, ["--expose-gc"]);
}

function firstCount(source: string): () => Promise<number> {
  const script = save(`const start = performance.now();
    (await import("${pathToFileURL(save(`${source} export { tokens };`))}")).tokens();
    const taken = performance.now() - start;
    console.log(taken);`);
  return async () => run(script);
}

export const node: Runtime = {
  name: "Node",
  version: process.versions.node,
  load: () =>
    raceStarts(Object.fromEntries(Object.entries(FIRST_COUNTS).map(([name, code]) => [name, firstCount(code)])), 9),
  suite: (body) => callInNode("suite/suite.ts", "runSuite", body),
  close: async () => undefined,
};
