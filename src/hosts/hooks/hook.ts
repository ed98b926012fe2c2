import { ContextLedgerError } from "../../errors.ts";
import type { Options } from "../../options.ts";
import { asString, isRecord, type JsonRecord, parseJson } from "../../transcript/json.ts";
import { hostPacket, type SizeLimit } from "../host-packet.ts";
import { readChain } from "../logs/chain.ts";
import { waitForLog } from "./session-log.ts";
import { keepSummary, takeSummary, withSummary } from "./summary.ts";

export type HookHost = "claude-code" | "codex";

/** Past these, Claude Code shows a short preview instead, and Codex cuts out the middle. */
export const SIZE_LIMITS: Readonly<Record<HookHost, SizeLimit>> = {
  "claude-code": { size: 10_000, measure: (text) => text.length },
  codex: { size: 10_000, measure: (text) => Buffer.byteLength(text) },
};

export function parseEvent(text: string): JsonRecord {
  const event = parseJson(text);
  if (isRecord(event)) return event;
  throw new ContextLedgerError("malformed-input", "Standard input is not a hook event in JSON");
}

function field(event: JsonRecord, name: string): string {
  const value = asString(event[name]);
  if (value) return value;
  throw new ContextLedgerError("malformed-input", `The hook event has no ${name}`);
}

async function packetOf(logPath: string, options: Options, limit?: SizeLimit, summary?: string): Promise<string> {
  return hostPacket(withSummary(await readChain(logPath), summary), { ...options, logPath }, limit);
}

/** What to print for an event. `session.compact` comes from the Claude Code plugin that `init` writes. */
export async function answerEvent(
  event: JsonRecord,
  readOptions: () => Promise<Options>,
  limit: SizeLimit | undefined,
): Promise<object | undefined> {
  const { hook_event_name: hookEventName = "SessionStart", source = "compact" } = event;
  if (hookEventName === "session.compact") {
    const logPath = await waitForLog(field(event, "session_id"), field(event, "newest_message"));
    return { packet: await packetOf(logPath, await readOptions()) };
  }
  if (hookEventName === "SubagentStop" && !event.agent_type) {
    await keepSummary(field(event, "transcript_path"), asString(event.last_assistant_message) ?? "");
  }
  if (hookEventName !== "SessionStart" || source !== "compact") return undefined;
  const logPath = field(event, "transcript_path");
  const summary = await takeSummary(logPath);
  const additionalContext = await packetOf(logPath, await readOptions(), limit, summary);
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}
