import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { historyBaseIn } from "../harnesses/codex.ts";

// When a turn is undone, Codex goes on in a new file, which names how much of the old one still holds.

const ROLLOUT = /^rollout-.*\.jsonl$/;
/** The first record holds the whole system prompt. */
const HEAD_BYTES = 2 ** 18;
const MOST_BASES = 256;

export interface Bases {
  /** Oldest first. */
  readonly files: readonly { readonly path: string; readonly bytes: number }[];
  readonly isWhole: boolean;
}

/** The openings of other files that come before this log. */
export async function basesOf(log: string): Promise<Bases> {
  const files: Bases["files"][number][] = [];
  const isFiledByDay = /[/\\]\d{4}[/\\]\d\d[/\\]\d\d[/\\][^/\\]+$/.test(log);
  const folder = join(log, isFiledByDay ? "../../../.." : "..");
  let names: string[] | undefined;
  for (let path = log; ROLLOUT.test(basename(path)); ) {
    const base = historyBaseIn(await text(createReadStream(path, { end: HEAD_BYTES })).catch(() => ""));
    if (!base) break;
    names ??= await readdir(folder, { recursive: isFiledByDay }).catch(() => []);
    const name = names.find((each) => ROLLOUT.test(basename(each)) && each.endsWith(`${base.id}.jsonl`));
    if (!name || files.length === MOST_BASES || join(folder, name) === path) return { files, isWhole: false };
    path = join(folder, name);
    files.unshift({ path, bytes: base.bytes });
  }
  return { files, isWhole: true };
}
