import { ContextLedgerError } from "../errors.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { note } from "./terminal.ts";

export const FILE_HELP = "A log or a request, gzipped or not; - is standard input (default: this project's newest log)";

/** The given path, or else that of the project's newest log, which is then named on standard error. */
export async function resolveLogPath(file: string | undefined): Promise<string> {
  if (file !== undefined) return file;
  const { findNewestLog, findSessionLog, sessionsInEnvironment } = await import("../node/find-logs.ts");
  // An agent that runs the command means its own conversation, whichever was written to last.
  const [session, ...others] = sessionsInEnvironment();
  const own = session && others.length === 0 ? await findSessionLog(session.sessionId) : undefined;
  if (own) {
    note(`Using this ${own.host} session's log, ${own.path}`);
    return own.path;
  }
  const found = await findNewestLog();
  if (found === undefined) {
    throw new ContextLedgerError(
      "unreadable-file",
      `No Claude Code, Codex, pi or Gemini CLI log was found for ${process.cwd()}. Name a file, or - for standard input`,
    );
  }
  note(`Using the newest ${found.host} log, ${found.path}`);
  return found.path;
}

export async function readInput(file: string | undefined): Promise<Transcript> {
  const { readLog } = await import("../node/read-log.ts");
  return readLog(await resolveLogPath(file));
}
