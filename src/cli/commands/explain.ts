import type { Command } from "commander";
import * as z from "zod/mini";
import { option } from "../../options.ts";
import { addOptionFlags, PACKET_OPTIONS, resolveOptions } from "../config.ts";
import { addFlags, readFlags } from "../flags.ts";
import { FILE_HELP, readInput } from "../input.ts";
import { filterSchema, selectEvents } from "../receipt-filter.ts";
import { noteWarnings, print, printJson } from "../terminal.ts";

const layoutSchema = z.strictObject({
  width: option(z.int().check(z.gte(60), z.lte(2000)), "The table's width in columns (default: the terminal's)"),
});
const PIPED_WIDTH = 160;

interface Flags {
  readonly json?: boolean;
  readonly totals?: boolean;
}

async function printReceipt(file: string | undefined, flags: Flags, command: Command): Promise<void> {
  const filter = readFlags(command, filterSchema);
  const { width = process.stdout.columns || PIPED_WIDTH } = readFlags(command, layoutSchema);
  const options = await resolveOptions(command);
  const transcript = await readInput(file);
  const { buildPacket } = await import("../../packet/packet.ts");
  const packet = buildPacket(transcript, options);
  noteWarnings(packet.receipt.warnings);

  const events = selectEvents(packet.receipt.events, filter);
  if (flags.json) return printJson({ ...packet.receipt, events });
  const { eventTable, overview, totalsTable } = await import("../receipt-table.ts");
  const tables = flags.totals ? [totalsTable(events, width)] : [eventTable(events, width), totalsTable(events, width)];
  print([...(events.length > 0 ? tables : []), overview(packet, events.length)].join("\n\n"));
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("Show what the packet kept and left out, and why")
    .argument("[file]", FILE_HELP)
    .option("--json", "Print the receipt as JSON")
    .option("--totals", "Print only the totals by fate and reason");
  addFlags(command, filterSchema);
  addFlags(command, layoutSchema);
  addOptionFlags(command, PACKET_OPTIONS).action(printReceipt);
}
