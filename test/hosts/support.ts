import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect, onTestFinished } from "vitest";

export const RULE = "Never edit the vendor folder.";
export const PROMPT = `Find out why the shipment report is wrong. ${RULE}`;
/** It lies deep in the first file that the agent reads, so no packet has room for it. */
export const NEEDLE = "crate 137 holds the zeppelin gaskets";

/** Searches for `query` as models spell them, each with the page that it asks for. */
export function looseRecalls(query: string): [object, number][] {
  return [
    [{ pointer: null, query, page: null }, 1],
    [{ pointer: query, query: null, page: 0 }, 1],
    [{ pointer: "", query, page: "" }, 1],
    [{ query, page: "7", reason: "unasked" }, 7],
  ];
}

/** What those searches answer with, where they find one short text. */
export const pageOf = (found: string, page: number) => (page === 1 ? found : `The results end before page ${page}.`);

/** Gemini refuses a whole request in which a tool's argument has several types. */
export const PLAIN_ARGUMENTS = {
  pointer: { type: "string", description: expect.any(String) },
  query: { type: "string", description: expect.any(String) },
  page: { type: "integer", description: expect.any(String), exclusiveMinimum: 0, maximum: Number.MAX_SAFE_INTEGER },
};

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
