import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { readLog } from "../../src/node/index.ts";
import { claudeUser, jsonLines } from "../support/logs.ts";

const folder = mkdtempSync(join(tmpdir(), "read-log-"));
afterAll(() => rmSync(folder, { recursive: true }));

it.each([Buffer.from, gzipSync])("reads a file of many chunks as it reads the text (%#)", async (encode) => {
  const text = jsonLines(Array.from({ length: 5000 }, (_, at) => claudeUser(`${at} ${"日本語".repeat(50)}`)));
  const path = join(folder, "misnamed.txt");
  writeFileSync(path, encode(text));
  expect(await readLog(path)).toEqual(readTranscript(text));
});

it("names the file and the cause", async () => {
  const path = join(folder, "empty.jsonl");
  await expect(readLog(path)).rejects.toMatchObject({ code: "unreadable-file", message: `${path}: No such file` });
  await expect(readLog(folder)).rejects.toThrow("is a directory");
  await expect(readLog(new URL("data:text/plain,x"))).rejects.toMatchObject({ code: "unreadable-file" });
  writeFileSync(path, "");
  await expect(readLog(path)).rejects.toMatchObject({ code: "empty-input", message: `${path}: The input is empty` });
});
