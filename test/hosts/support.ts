import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";

export const RULE = "Never edit the vendor folder.";
export const PROMPT = `Find out why the shipment report is wrong. ${RULE}`;
/** It lies deep in the first file that the agent reads, so no packet has room for it. */
export const NEEDLE = "crate 137 holds the zeppelin gaskets";

/** The text of `crates-N.txt`, counted from 1: about 2,400 tokens. */
export function crates(file: number) {
  const lines = Array.from({ length: 300 }, (_, at) => `crate ${(file - 1) * 300 + at} holds ordinary spare parts`);
  return lines.join("\n").replace(/crate 137 .*/, NEEDLE);
}

export function write(path: string, content: unknown) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

/** A folder that lasts as long as the test. */
export function folderWith(files: Record<string, unknown> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "context-ledger-hosts-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content);
  return folder;
}

export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}
