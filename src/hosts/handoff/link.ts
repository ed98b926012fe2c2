import { CLOSING_TAG } from "../../ledger/carried/frame.ts";
import { excerpt } from "../../packet/block.ts";
import type { Composition } from "../../packet/compose.ts";
import type { PacketWriter } from "../../packet/packet.ts";
import { ENDS_AT } from "../logs/chain.ts";

export interface Link {
  readonly logPath: string | undefined;
  readonly lastRecord: number;
}

/** Ends each packet with the line that a chain follows. Its room is set aside first, so no budget or policy drops it. */
export function withLink(
  write: PacketWriter,
  { logPath, lastRecord }: Link,
  { printer, count }: Composition,
): PacketWriter {
  const place = logPath === undefined ? [] : [" Full log: ", { ...excerpt(logPath), abridges: false }];
  const line = `${printer.print([`${ENDS_AT}${lastRecord}.`, ...place])}\n`;
  const lineTokens = count(line);
  return (budget, asked) => {
    const packet = write(budget - lineTokens, asked);
    if (packet.text === "") return packet;
    const text = packet.text.slice(0, -CLOSING_TAG.length) + line + CLOSING_TAG;
    return { ...packet, text, tokens: packet.tokens + lineTokens };
  };
}
