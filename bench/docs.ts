import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";

export const MACHINE = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;

/** Puts each block of text between `<!-- NAME -->` and the next `<!-- end -->` in a page under docs/. */
export function writeBlocks(page: string, blocks: Readonly<Record<string, string>>): void {
  const path = new URL(`../docs/${page}`, import.meta.url);
  let text = readFileSync(path, "utf8");
  for (const [name, block] of Object.entries(blocks)) {
    const marked = new RegExp(`(<!-- ${name} -->\n).*?(<!-- end -->)`, "s");
    if (!marked.test(text)) throw new Error(`docs/${page} has no block named ${name}`);
    text = text.replace(marked, (_all, start, end) => `${start}\n${block}\n\n${end}`);
  }
  writeFileSync(path, text);
}
