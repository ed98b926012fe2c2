import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { openCode } from "../../harnesses/opencode.ts";
import { readTranscript } from "../../input/read.ts";
import { findSessionLog, projectLogs, type SessionLog } from "../../node/find-logs.ts";
import { readLog } from "../../node/read-log.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { exportSession, isOpenCodeSession, listSessions } from "./opencode-store.ts";

/** `path` is a file's, or `opencode:` and a session's id. */
export type Conversation = Pick<SessionLog, "path" | "host" | "modifiedMs">;

/** Names a log that doesn't exist yet, in any harness. */
const SESSION = /^session:([\w.-]+)$/;
const TAIL_BYTES = 2 ** 20;

export async function readConversation(path: string): Promise<Transcript> {
  if (isOpenCodeSession(path)) return readTranscript(await exportSession(path));
  const id = SESSION.exec(path)?.[1];
  return readLog((id && (await findSessionLog(id))?.path) || path);
}

/** Empty where the file can't be read. */
export async function tailOf(path: string, bytes: number = TAIL_BYTES): Promise<Buffer> {
  return stat(path)
    .then(({ size }) => buffer(createReadStream(path, { start: Math.max(0, size - bytes) })))
    .catch(() => Buffer.alloc(0));
}

/** The project's newest conversations, in one harness or in all. */
export async function recentConversations(most: number, onlyHost?: string): Promise<Conversation[]> {
  const found: Conversation[] = [];
  for await (const log of projectLogs()) {
    if ((onlyHost ?? log.host) === log.host && found.push(log) === most) break;
  }
  const host = openCode.title;
  const sessions = (onlyHost ?? host) === host ? await listSessions(most).catch(() => []) : [];
  found.push(...sessions.map((session) => ({ ...session, host })));
  return found.sort((a, b) => b.modifiedMs - a.modifiedMs).slice(0, most);
}
