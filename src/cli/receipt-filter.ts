import * as z from "zod/mini";
import type { EventKind, Speaker } from "../ledger/event.ts";
import { option } from "../options.ts";
import type { ReceiptEvent } from "../packet/receipt.ts";

export const FATES = ["kept", "shortened", "superseded", "dropped"] as const;

/** As keys, so that the compiler finds one that is missing. */
const KINDS: Record<EventKind, 0> = {
  goal: 0,
  constraint: 0,
  request: 0,
  answer: 0,
  decision: 0,
  finding: 0,
  question: 0,
  narration: 0,
  plan: 0,
  task: 0,
  "tool-call": 0,
  "file-reference": 0,
  "tool-output": 0,
  "validation-result": 0,
  effect: 0,
  "summary-line": 0,
  injected: 0,
  thinking: 0,
  attachment: 0,
};
const SPEAKERS: Record<Speaker, 0> = { user: 0, agent: 0, tool: 0, summary: 0, system: 0, injected: 0, paste: 0 };

export const filterSchema = z.strictObject({
  fate: option(z.array(z.enum(FATES)), `Only events with this fate: ${FATES.join(", ")}`),
  kind: option(z.array(z.enum(Object.keys(KINDS))), "Only events of this kind, such as constraint or decision"),
  speaker: option(z.array(z.enum(Object.keys(SPEAKERS))), "Only events from this speaker, such as user, agent or tool"),
  match: option(z.string(), "Only events whose text, reason, pointer or files hold this, in any case"),
});

export function selectEvents(events: readonly ReceiptEvent[], filter: z.infer<typeof filterSchema>): ReceiptEvent[] {
  const wanted = filter.match?.toLowerCase();
  const mentions = ({ text, reason, pointer, files }: ReceiptEvent): boolean =>
    wanted === undefined ||
    [text, reason, pointer, ...files.map(({ path }) => path)].some((each) => each.toLowerCase().includes(wanted));
  return events.filter(
    (event) =>
      (filter.fate?.includes(event.fate) ?? true) &&
      (filter.kind?.includes(event.kind) ?? true) &&
      (filter.speaker?.includes(event.source.speaker) ?? true) &&
      mentions(event),
  );
}
