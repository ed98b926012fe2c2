import { CLOSING_TAG } from "../../ledger/carried/frame.ts";
import type { Composition } from "../../packet/compose.ts";
import { fullLog } from "../../packet/footer.ts";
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
  const line = `${printer.print([`${ENDS_AT}${lastRecord}.`, ...fullLog(logPath)])}\n`;
  const lineTokens = count(line);
  return (budget, asked) => {
    const packet = write(budget - lineTokens, asked);
    if (packet.text === "") return packet;
    const text = packet.text.slice(0, -CLOSING_TAG.length) + line + CLOSING_TAG;
    return { ...packet, text, tokens: packet.tokens + lineTokens };
  };
}
