import type { Span } from "../../span.ts";
import type { Stretch } from "../voice/form.ts";

/** A quote or a computed line of an earlier packet. A quote's span is the quoted words alone. */
export interface CarriedEntry extends Stretch {
  /** The name of the section that it stood in. */
  readonly section: string;
  readonly pointer: string | undefined;
  /** The folder that the packet gave its paths from, on the line that names it. */
  readonly root?: string | undefined;
  /** A pin stands nowhere else in the history. */
  readonly isPinned?: boolean;
}

/** Takes a packet apart again, in the order in which things happened. The sections that wrote it know how. */
export type PacketReader = (text: string, packet: Span) => CarriedEntry[];
