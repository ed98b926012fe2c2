import * as z from "zod/mini";
import { option } from "../options.ts";
import type { ReceiptEvent } from "../packet/receipt.ts";

export const FATES = ["kept", "shortened", "superseded", "dropped"] as const;

export const filterSchema = z.strictObject({
  fate: option(z.array(z.enum(FATES)), `Only events with this fate: ${FATES.join(", ")}`),
  kind: option(z.array(z.string()), "Only events of this kind, such as constraint or decision"),
  speaker: option(z.array(z.string()), "Only events from this speaker, such as user, agent or tool"),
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
