import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ContextLedgerError } from "../../errors.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import { findSessionLog, sessionsInEnvironment } from "../../node/find-logs.ts";
import { asString, type JsonRecord } from "../../transcript/json.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { openingOf, readChain, withEarlierLogs } from "./chain.ts";
import { readConversation, recentConversations, tailOf } from "./conversations.ts";

/** What the server was told when it started. */
export interface Binding {
  readonly log?: string | undefined;
  readonly earlier?: string | undefined;
}

/** The MCP client's name, and the `_meta` of its call. */
export interface Caller {
  readonly client: string;
  readonly meta: JsonRecord;
}

export interface OwnConversation {
  readonly transcript: Transcript;
  /** What the model should know of where the answer is from. */
  readonly caveats: readonly string[];
}

const MOST_CANDIDATES = 8;
/** Claude Code's records reach the disk a moment late. */
const PAUSES_MS = [0, 150, 300, 600];

/** A client's name starts like its harness's title: `claude-code`, `codex-mcp-client`, `gemini-cli-mcp-client`. */
function hostOf({ client }: Caller): string | undefined {
  const firstWord = (name: string): string | undefined => /[a-z]+/.exec(name.toLowerCase())?.[0];
  return HARNESSES.find(({ title }) => firstWord(title) === firstWord(client))?.title;
}

async function holdsCall(log: string, callId: string): Promise<boolean> {
  const folder = join(log.replace(/\.jsonl$/, ""), "subagents");
  const subagents = (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  for (const path of [log, ...subagents]) if ((await tailOf(path)).includes(`"id":"${callId}"`)) return true;
  return false;
}

/** A server outlives `/clear` and `/resume`, and its environment then names the session before. The call's id doesn't. */
async function logWithCall(callId: string, named: string | undefined, host?: string): Promise<string | undefined> {
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    if (named && (await holdsCall(named, callId))) return named;
    for (const { path } of await recentConversations(MOST_CANDIDATES, host)) {
      if (await holdsCall(path, callId)) return path;
    }
  }
  return undefined;
}

/** Codex names its thread in each call. A harness that another started inherits that one's variable. */
function namedSessions(caller: Caller): string[] {
  const thread = asString(caller.meta.threadId);
  const host = hostOf(caller);
  if (thread) return [thread];
  return sessionsInEnvironment().flatMap((session) =>
    (host ?? session.host) === session.host ? session.sessionId : [],
  );
}

/** The one conversation that opens with the handoff, among those written to since this process began. */
async function successorOf(earlier: string, host: string | undefined): Promise<Transcript | undefined> {
  const successors: Transcript[] = [];
  for (const { path, modifiedMs } of await recentConversations(MOST_CANDIDATES, host)) {
    if (modifiedMs < performance.timeOrigin) break;
    const transcript = await readConversation(path).catch(() => undefined);
    if (transcript && openingOf(transcript)?.log === earlier) successors.push(transcript);
  }
  return successors.length === 1 ? successors[0] : undefined;
}

function found(transcript: Transcript, ...caveats: string[]): OwnConversation {
  const gone = transcript.warnings.filter(({ code }) => code === "hidden-history");
  return { transcript, caveats: [...caveats, ...gone.map(({ message }) => `${message}.`)] };
}

/** The conversation that a call comes from. Another's words would be passed off as this user's, so it never picks. */
export async function readOwnConversation({ log, earlier }: Binding, caller: Caller): Promise<OwnConversation> {
  if (log !== undefined) return found(await readChain(log, earlier));
  const host = hostOf(caller);
  const sessions = namedSessions(caller);
  const named = sessions.length === 1 ? (await findSessionLog(sessions[0] as string))?.path : undefined;
  const callId = asString(caller.meta["claudecode/toolUseId"]);
  const own = (callId && (await logWithCall(callId, named, host))) || named;
  if (own) return found(await readChain(own, earlier));

  if (earlier !== undefined) {
    const successor = await successorOf(earlier, host);
    if (successor) return found(await withEarlierLogs(successor, earlier));
    return found(await readChain(earlier), "This searched only what came before the handoff.");
  }
  if (sessions.length === 1) throw new ContextLedgerError("unreadable-file", "This conversation has no log on disk");
  const [only, ...others] = await recentConversations(2, host);
  if (!only) throw new ContextLedgerError("unreadable-file", `No agent's log was found for ${process.cwd()}`);
  if (others.length === 0) return found(await readChain(only.path), `From the project's only log, ${only.path}.`);
  throw new ContextLedgerError(
    "unreadable-file",
    "This project has several conversations, and the server can't tell which of them is calling. " +
      "Start it with the log's path: context-ledger mcp LOG",
  );
}
