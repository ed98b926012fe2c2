import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { buildPacket } from "../../src/packet/packet.ts";
import { sampleRequest } from "../../src/sample/sample.ts";

function start(...commandLine: string[]) {
  const child = spawn(process.execPath, ["--import=tsx", "src/cli/main.ts", ...commandLine]);
  child.stdin.end(gzipSync(JSON.stringify(sampleRequest())));
  return child;
}

it("reads gzip from standard input", async () => {
  expect(await text(start("packet", "-").stdout)).toBe(`${buildPacket(sampleRequest()).text}\n`);
});

it("is quiet when its reader has gone", async () => {
  const child = start("explain", "-");
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

it("has a demo that shrinks the sample and keeps its rules", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import=tsx", "src/cli/demo.ts"]);
  const [before, after] = [...stdout.matchAll(/messages, ([\d,]+) tokens/g)].map(([, count]) =>
    Number(count.replace(",", "")),
  );
  expect(after * 4).toBeLessThan(before);
  expect(stdout.slice(stdout.lastIndexOf("<context-ledger"))).toContain("Use pnpm, never npm.");
});
