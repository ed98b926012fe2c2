import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { placed, unreadableFile } from "./file-error.ts";

/** Rotated files carry a number or a date after the extension. */
const LOG_NAME = /\.(?:jsonl?|ndjson|traj)(?:[.-][\d-]{1,10})?(?:\.gz)?$/i;
const SKIPPED = /^(?:node_modules|\.git)$|\.(?:seen|facts\.json)$/;

export interface ListedFile {
  readonly path: string;
  /** Whether the user named the file itself, rather than a folder that holds it. */
  readonly isNamed: boolean;
}

async function* filesUnder(folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    throw placed(unreadableFile(error), folder);
  });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (SKIPPED.test(entry.name)) continue;
    if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name));
    else if (LOG_NAME.test(entry.name)) yield join(folder, entry.name);
  }
}

/** The named files, and the JSON and JSON Lines files at any depth in the named folders. Each comes once. */
export async function listLogs(paths: readonly string[]): Promise<ListedFile[]> {
  const files = new Map<string, ListedFile>();
  async function add(path: string, isNamed: boolean): Promise<void> {
    files.set(await realpath(path).catch(() => path), { path, isNamed });
  }
  for (const path of paths) {
    const isFolder = path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory();
    if (isFolder) for await (const found of filesUnder(path)) await add(found, false);
    else await add(path, true);
  }
  return [...files.values()];
}
