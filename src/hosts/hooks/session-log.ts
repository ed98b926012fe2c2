import { setTimeout as sleep } from "node:timers/promises";
import { ContextLedgerError } from "../../errors.ts";
import { findSessionLog } from "../../node/find-logs.ts";
import { tailOf } from "../logs/conversations.ts";

const ATTEMPTS = 20;
const PAUSE_MS = 150;

/** A Claude Code session's log, once it holds the given message: records reach the disk a moment late. */
export async function waitForLog(sessionId: string, newestMessageId: string): Promise<string> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const log = await findSessionLog(sessionId);
    if (log && (await tailOf(log.path, Number.POSITIVE_INFINITY)).includes(newestMessageId)) return log.path;
    await sleep(PAUSE_MS);
  }
  throw new ContextLedgerError("unreadable-file", "No log of Claude Code's holds this session's newest message");
}
