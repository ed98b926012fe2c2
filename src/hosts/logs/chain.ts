import { isAbsolute } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { splitVoices } from "../../ledger/voice/split-voices.ts";
import type { Span } from "../../span.ts";
import type { Message, TextPart, Transcript } from "../../transcript/transcript.ts";
import { readConversation } from "./conversations.ts";
import { isOpenCodeSession } from "./opencode-store.ts";

// A conversation that opens with a packet continues the one whose log that packet names. So a chain of handoffs is
// written in the logs themselves, and needs no store.

/** Follows the packet in a handoff. It is too short ever to be taken for the task. */
export const CARRY_ON = "Continue this work.";
const FULL_LOG = /Full log: (.+?)\r?\n<\/context-ledger>\s*$/;
/** The user may go on in the old conversation, and the new agent never sees that. It reads back as a footer. */
export const ENDS_AT = "Left out: any of their log after record ";
/** Stored packets may say it in the second way. */
const COVERED = new RegExp(`^(?:${ENDS_AT}|## Handoff\\r?\\n.*This covers their log up to record )(\\d+)\\.`, "m");

interface Opening {
  readonly part: TextPart;
  readonly packet: Span;
  readonly log: string | undefined;
  readonly lastRecord: number;
}

/** Only the user can open with a packet: a repository's instruction files must not get a log read. */
export function openingOf({ messages }: Transcript): Opening | undefined {
  for (const { role, parts } of messages) {
    if (role === "assistant") break;
    for (const part of role === "user" ? parts : []) {
      if (part.type !== "text" || part.origin) continue;
      const stretches = splitVoices(part, "typed");
      const packet = stretches.find(({ form }) => form === "packet");
      if (!packet || stretches.some(({ form }) => form === "instructions")) continue;
      const text = part.text.slice(packet.start, packet.end);
      const [, log = ""] = FULL_LOG.exec(text) ?? [];
      const lastRecord = Number(COVERED.exec(text)?.[1] ?? Number.POSITIVE_INFINITY);
      return { part, packet, log: isAbsolute(log) || isOpenCodeSession(log) ? log : undefined, lastRecord };
    }
  }
  return undefined;
}

/** Counted from 1: the line of a log, or the place in an export. */
export function recordOf({ position: { line, index = 0 } }: Message): number {
  return line ?? index + 1;
}

function reworded(transcript: Transcript, old: TextPart, text: string): Transcript {
  const messages = transcript.messages.map((message) => ({
    ...message,
    parts: message.parts.flatMap((part) => (part !== old ? part : text.trim() ? { ...old, text } : [])),
  }));
  return { ...transcript, messages };
}

/**
 * A conversation, after those that it was handed over from. Where one of them is gone, its packet stands in for it.
 * @param earlier The log before this one, where the packet names none.
 */
export async function withEarlierLogs(own: Transcript, earlier?: string, seen: string[] = []): Promise<Transcript> {
  const opening = openingOf(own);
  if (!opening) return own;
  const { part, packet } = opening;
  const after = part.text.slice(packet.end).replace(CARRY_ON, "");
  const alone = reworded(own, part, part.text.slice(0, packet.end) + after);
  const path = opening.log ?? earlier;
  if (path === undefined || seen.includes(path)) return alone;
  try {
    const log = await readConversation(path);
    const messages = log.messages.filter((message) => recordOf(message) <= opening.lastRecord);
    const before = await withEarlierLogs({ ...log, messages }, undefined, [...seen, path]);
    // The originals serve instead of the packet, but for its pins, which the ledger then takes from it.
    const warnings = [...before.warnings, ...own.warnings];
    return { ...alone, messages: [...before.messages, ...alone.messages], warnings };
  } catch (error) {
    if (!(error instanceof ContextLedgerError)) throw error;
    const message = `${error.message}. Of that earlier conversation, only its packet is left`;
    return { ...alone, warnings: [...own.warnings, { code: "hidden-history", message }] };
  }
}

export async function readChain(path: string, earlier?: string): Promise<Transcript> {
  return withEarlierLogs(await readConversation(path), earlier, [path]);
}
