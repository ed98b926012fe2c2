import type { Origin } from "../../ledger/origin.ts";
import { SPEAKER_OF } from "../../ledger/voice/form.ts";
import type { Speaker } from "../../packet/receipt.ts";
import type { RecallHit } from "./hit.ts";
import type { SearchableHistory } from "./searchable.ts";

const AUTHORS: Record<Speaker, string> = {
  user: "the user",
  agent: "the agent",
  tool: "a tool",
  summary: "an earlier summary",
  system: "the system prompt",
  injected: "text added by the harness",
  paste: "pasted text",
};

function authorOf(history: SearchableHistory, origin: Origin, { source }: RecallHit): string {
  const tool = source.tool?.replace(/[^\w.:-]/g, "").slice(0, 80) ?? "a tool";
  if (source.speaker === "user") return AUTHORS.user;
  if (origin.part.type === "call") return `call to ${tool}`;
  if (origin.part.type === "result") return `result of ${tool}`;
  if (origin.part.type === "thinking") return "the agent's thinking";
  const holdsTypedWords = history
    .voicesOf(origin)
    .some(({ form, start, end }) => SPEAKER_OF[form] === "user" && start < source.end && end > source.start);
  return holdsTypedWords ? `the user's words, mixed with ${AUTHORS[source.speaker]}` : AUTHORS[source.speaker];
}

/** A fence that the text can't close, so that nothing in it can pass for another hit's heading. */
function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}

/** A hit as a model or a person reads it: its pointer, author and place, then its text. */
export function showHit(history: SearchableHistory, hit: RecallHit): string {
  const { message, part } = hit.source;
  const origin = history.origins.find((one) => one.messageIndex === message && one.partIndex === part) as Origin;
  const messages = (history.origins.at(-1) as Origin).messageIndex + 1;
  return `[${hit.pointer}] ${authorOf(history, origin, hit)}, message ${message + 1} of ${messages}\n${fenced(hit.text)}`;
}
