import { isAbsolute } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { splitVoices } from "../../ledger/voice/split-voices.ts";
import type { Span } from "../../span.ts";
import type { TextPart, Transcript } from "../../transcript/transcript.ts";
import { readConversation } from "./conversations.ts";
import { isOpenCodeSession } from "./opencode-store.ts";

// A conversation that opens with a packet continues the one whose log that packet names. So a chain of handoffs is
// written in the logs themselves, and needs no store.

/** Follows the packet in a handoff. It is too short ever to be taken for the task. */
export const CARRY_ON = "Continue this work.";
const FULL_LOG = /Full log: (.+?)\r?\n<\/context-ledger>\s*$/;

interface Opening {
  readonly part: TextPart;
  readonly packet: Span;
  readonly log: string | undefined;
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
      const [, log = ""] = FULL_LOG.exec(part.text.slice(packet.start, packet.end)) ?? [];
      return { part, packet, log: isAbsolute(log) || isOpenCodeSession(log) ? log : undefined };
    }
  }
  return undefined;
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
 * @param earlier The log before this one, where the caller knows it.
 */
export async function withEarlierLogs(own: Transcript, earlier?: string, seen: string[] = []): Promise<Transcript> {
  const opening = openingOf(own);
  if (!opening) return own;
  const { part, packet } = opening;
  const after = part.text.slice(packet.end).replace(CARRY_ON, "");
  const alone = reworded(own, part, part.text.slice(0, packet.end) + after);
  const path = earlier ?? opening.log;
  if (path === undefined || seen.includes(path)) return alone;
  try {
    const before = await withEarlierLogs(await readConversation(path), undefined, [...seen, path]);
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
