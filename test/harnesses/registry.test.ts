import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { standingMaterial } from "../../src/harnesses/standing.ts";
import { buildPacket } from "../../src/index.ts";
import { findSessionLog, sessionsInEnvironment } from "../../src/node/find-logs.ts";
import { readLog } from "../../src/node/read-log.ts";
import { jsonLines } from "../support/logs.ts";

vi.mock("../../src/harnesses/registry.ts", async (original) => {
  const createReader = (messages = []) => ({
    add: ({ from, part }, position) => messages.push({ role: from, parts: [part], position }) > 0,
    finish: () => messages,
  });
  const wren = {
    title: "Wren",
    logFormats: [{ name: "wren", recognises: ({ from }) => from !== undefined, createReader: () => createReader() }],
    logFolder: {
      variable: "WREN_HOME",
      root: ".wren",
      inner: "talks",
      fileName: /^(.+)\.log$/,
      sessionVariable: "WREN_ID",
    },
    markers: [{ tag: /^nest$/, form: "instructions", standing: { kind: "instructions" } }],
    tools: { run: "peck" },
    envelopes: [{ head: /^status=(?<code>\d+)\n/ }],
  };
  return { HARNESSES: [wren, ...(await original()).HARNESSES] };
});

it("learns all of a new harness from one entry in the list", async () => {
  const HOME = mkdtempSync(join(tmpdir(), "wren-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  mkdirSync(join(HOME, ".wren/talks"), { recursive: true });
  const records = [
    { from: "user", part: { type: "text", text: "<nest>Tabs only.</nest>\nFix the clock." } },
    { from: "assistant", part: { type: "call", id: "1", name: "peck", input: "make test" } },
    { from: "tool", part: { type: "result", callId: "1", text: "status=2\nno luck", failed: false } },
  ];
  writeFileSync(join(HOME, ".wren/talks/t7.log"), jsonLines(records));

  const search = { environment: { HOME, WREN_ID: "t7" } };
  expect(sessionsInEnvironment(search)).toEqual([{ host: "Wren", sessionId: "t7" }]);
  const transcript = await readLog((await findSessionLog("t7", search)).path);
  expect(transcript.messages.flatMap(standingMaterial)).toMatchObject([{ text: "<nest>Tabs only.</nest>" }]);
  const { text, receipt } = buildPacket(transcript);
  expect(receipt.format).toBe("wren");
  expect(text).toMatch(/`make test`.*failed/);
  expect(text).not.toMatch(/status=2|^user.*Tabs/m);
});
