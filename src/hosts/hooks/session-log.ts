import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ContextLedgerError } from "../../errors.ts";
import { userFolders } from "../folders.ts";

const ATTEMPTS = 20;
const PAUSE_MS = 150;

/** A Claude Code session's log, once it holds the given message: records reach the disk a moment late. */
export async function findSessionLog(sessionId: string, newestMessageId: string): Promise<string> {
  const projects = join(userFolders.claudeCode(), "projects");
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    for (const project of await readdir(projects).catch(() => [])) {
      const path = join(projects, project, `${basename(sessionId)}.jsonl`);
      const bytes = await readFile(path).catch(() => undefined);
      if (bytes?.includes(newestMessageId)) return path;
    }
    await sleep(PAUSE_MS);
  }
  throw new ContextLedgerError("unreadable-file", `No log in ${projects} holds this session's newest message`);
}
