import type { Receipt } from "../packet/receipt.ts";
import type { JsonRecord } from "../transcript/json.ts";

/** The part of a packet that is cheap to keep between requests: it refers to no transcript. */
export interface WrittenPacket extends Pick<Receipt, "engine" | "policy" | "warnings" | "mustPreserveShortened"> {
  readonly text: string;
  readonly tokens: number;
}

/** The texts that a cut gives, which stay the same until it moves. */
export interface Rendered {
  readonly packet: WrittenPacket;
  /** In the order of the cut's `shortened`. */
  readonly results: readonly { readonly text: string; readonly tokens: number }[];
  /** The entry that holds the packet, as it was last spliced into a body. */
  encoded?: { readonly entry: JsonRecord; readonly bytes: Uint8Array };
  /** Where this cut's row for the fog ledger has gone. */
  recordedTo?: readonly unknown[];
}
