import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { readCases } from "../../bench/fit/cases.ts";
import { readLabels } from "../../bench/fit/labels.ts";

const folder = mkdtempSync(join(tmpdir(), "fit-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const LINE = '{"log":"a","facts":[{"kind":"rule","evidence":[["kqfx271.120+34"]]}]}';

it("reads the default labels, an empty file, and one with blank lines", async () => {
  expect((await readLabels(join(import.meta.dirname, "../../bench/fit/labels.jsonl"))).size).toBeGreaterThan(0);
  expect((await readLabels(file("labels", ""))).size).toBe(0);
  expect([...(await readLabels(file("labels", `\ufeff${LINE}\r\n\r\n`))).keys()]).toEqual(["a"]);
});

it("names the file and the line of labels that it can't read", async () => {
  await expect(readLabels(join(folder, "absent"))).rejects.toThrow("absent: No such file");
  await expect(readLabels(file("labels", `${LINE}\n{`))).rejects.toThrow("labels: Line 2 is not a JSON object");
  await expect(readLabels(file("labels", LINE.replace("+34", "")))).rejects.toThrow('"facts.0.evidence.0.0"');
});

it("passes over a folder's files that are no logs, but not one that was named", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  const index = file("sessions-index.json", '{"version":1}');
  expect(await readCases([folder], new Map())).toEqual([]);
  expect(printed).toHaveBeenCalledWith(expect.stringContaining("sessions-index.json"));
  await expect(readCases([index], new Map())).rejects.toThrow("no known format");
  printed.mockRestore();
});
