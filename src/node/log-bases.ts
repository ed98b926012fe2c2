import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { historyBaseIn } from "../harnesses/codex.ts";
import { firstRecordIn } from "../harnesses/log-content.ts";
import { namesIn } from "./peek.ts";

// When a turn is undone, Codex goes on in a new file, which names how much of the old one still holds.

const CHUNK_BYTES = 2 ** 20;
const ROLLOUT = /^rollout-.*\.jsonl$/;
const HOME = /^(.+)[/\\](?:sessions[/\\]\d{4}[/\\]\d\d[/\\]\d\d|archived_sessions)[/\\][^/\\]+$/;

/** The logs that are kept with this one, archived or not. */
async function logsBeside(log: string): Promise<string[]> {
  const home = HOME.exec(log)?.[1];
  const folders = home ? ["sessions", "archived_sessions"].map((name) => join(home, name)) : [dirname(log)];
  const listings = folders.map(async (folder) => {
    const names = await namesIn(folder, home !== undefined);
    return names.filter((name) => ROLLOUT.test(basename(name))).map((name) => join(folder, name));
  });
  return (await Promise.all(listings)).flat();
}

/** A file's bytes, after the openings of the files that come before it, as far as those are found. */
export async function* withBases(given: string | URL): AsyncGenerator<Uint8Array> {
  // The read itself says what is wrong with a path.
  const log = await realpath(given).catch(() => "");
  const seen = new Set([log]);
  let logs: string[] | undefined;

  async function* baseOf(chunk: Uint8Array): AsyncGenerator<Uint8Array> {
    const base = historyBaseIn(firstRecordIn(new TextDecoder().decode(chunk)));
    if (!base) return;
    logs ??= await logsBeside(log);
    const path = logs.find((each) => each.endsWith(`${base.id}.jsonl`) && !seen.has(each)) ?? "";
    seen.add(path);
    if (((await stat(path).catch(() => undefined))?.size ?? 0) >= base.bytes) yield* read(path, base.bytes - 1);
  }

  async function* read(path: string | URL, end?: number): AsyncGenerator<Uint8Array> {
    let mayHaveBase = log.endsWith(".jsonl");
    for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES, end })) {
      if (mayHaveBase) yield* baseOf(chunk);
      mayHaveBase = false;
      yield chunk;
    }
  }

  yield* read(given);
}
