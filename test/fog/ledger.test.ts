import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { parseFogRow, readLedger, rowOf } from "../../src/fog/row.ts";
import { fileSink } from "../../src/node/fog-file.ts";
import { ROW, rowsIn, scratchFolder, steps, user } from "./support.ts";

const built = (path: string) => new URL(`../../dist/${path}`, import.meta.url);
const node = (script: string) => promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);

describe("the stored format", () => {
  it("reads every row that has ever been written", () => {
    const six =
      '{"window_steps":28,"compactions":1,"post_steps":9,"post_error_steps":2,"baseline_steps":40,"baseline_error_steps":1}';
    const signals = `${six.slice(0, -1)},"post_user_messages":3,"post_corrections":1,"post_repeated_instructions":2,"post_reads":7,"post_rereads":4,"post_commands":6,"post_repeated_commands":5,"baseline_user_messages":9,"baseline_corrections":0,"baseline_repeated_instructions":0,"baseline_reads":20,"baseline_rereads":1,"baseline_commands":11,"baseline_repeated_commands":0}`;
    const { tallies, damagedLines } = readLedger(`${six}\r\n\n${signals}`);
    expect(damagedLines).toEqual([]);
    expect(tallies.map((tally, at) => JSON.stringify(rowOf(tally, at === 1)))).toEqual([six, signals]);
    expect(tallies[1]?.post).toMatchObject({ corrections: 1, repeatedInstructions: 2, rereads: 4, reads: 7 });
  });

  it("passes over keys from a later version", () => {
    expect(parseFogRow({ ...ROW, post_novelty: 3 })).toEqual(ROW);
  });

  it.each([{ post_steps: -1 }, { post_steps: "9" }, { post_steps: undefined }, { post_error_steps: 11 }])(
    "refuses a row with %o",
    (fault) => expect(parseFogRow({ ...ROW, ...fault })).toBeUndefined(),
  );

  it("loses only the torn row, wherever it was torn", () => {
    const line = JSON.stringify(ROW);
    for (let length = 1; length < line.length; length++) {
      const { tallies, damagedLines } = readLedger(`${line}\n${line.slice(0, length)}${line}\n`);
      expect([tallies.length, damagedLines]).toEqual([2, [2]]);
    }
  });
});

describe("the file sink", () => {
  it("starts a new line after a torn one", () => {
    const path = join(scratchFolder(), "fog.jsonl");
    writeFileSync(path, '{"window_steps":28,"comp');
    fileSink(path)(ROW, "a");
    expect(readFileSync(path, "utf8")).toBe(`{"window_steps":28,"comp\n${JSON.stringify(ROW)}\n`);
  });

  it("lets a retry write the row that failed", () => {
    const path = join(scratchFolder(), "fog.jsonl");
    mkdirSync(path);
    expect(() => fileSink(path)(ROW, "a")).toThrow();
    rmdirSync(path);
    fileSink(path)(ROW, "a");
    expect(rowsIn(path)).toEqual([ROW]);
  });

  it("takes each crossing once from several processes at a time", async () => {
    const path = join(scratchFolder(), "fog.jsonl");
    const script = (writer: number) => `
      const sink = (await import("${built("node/fog-file.js")}")).fileSink(${JSON.stringify(path)});
      for (let n = 0; n < 40; n++) {
        sink({ n }, "shared" + n);
        sink({ n: ${writer}00 + n }, "own${writer}" + n);
      }`;
    await Promise.all([1, 2, 3, 4].map((writer) => node(script(writer))));
    const written = rowsIn(path).map(({ n }) => n);
    expect([written.length, new Set(written).size]).toEqual([200, 200]);
  });
});

describe("the main entry", () => {
  const request = JSON.stringify([user("Go"), ...steps(40, "a line of output\n".repeat(20))]);
  const compacts = (entry: string | URL, fogLedgerPath: string) =>
    node(`const { compact } = await import("${entry}");
      console.log(compact(${request}, ${JSON.stringify({ trigger: 3000, budget: 1500, fogLedgerPath })}).status);`);

  it("adds no second row for a request that another process retries", async () => {
    const path = join(scratchFolder(), "fog.jsonl");
    await compacts(built("index.js"), path);
    await compacts(built("index.js"), path);
    expect(rowsIn(path)).toHaveLength(1);
  });

  it("bundles for a browser without Node, where a path gives a warning", async () => {
    const outfile = join(scratchFolder(), "bundle.mjs");
    const entryPoints = [fileURLToPath(built("index.js"))];
    // For this platform esbuild refuses any import of a Node module.
    await build({ logLevel: "error", entryPoints, outfile, bundle: true, format: "esm", platform: "browser" });
    const { stdout, stderr } = await compacts(outfile, "fog.jsonl");
    expect([stdout, stderr]).toEqual(["compacted\n", expect.stringContaining('"fogLedgerPath" needs Node')]);
  });
});
