import type { Command } from "commander";
import { addOptionFlags, PACKET_OPTIONS, resolveOptions } from "../config.ts";
import { FILE_HELP, readInput } from "../input.ts";
import { note, noteWarnings, print, printJson } from "../terminal.ts";

async function printPacket(file: string | undefined, flags: { json?: boolean }, command: Command): Promise<void> {
  const options = await resolveOptions(command);
  const transcript = await readInput(file);
  const { buildPacket } = await import("../../packet/packet.ts");
  const packet = buildPacket(transcript, options);
  noteWarnings(packet.receipt.warnings);
  if (packet.text === "") note(`warning: No packet fits a budget of ${packet.receipt.budget} tokens`);
  if (flags.json) printJson(packet);
  else print(packet.text);
}

export function addPacketCommand(program: Command): void {
  const command = program
    .command("packet")
    .description("Print the packet for a conversation")
    .argument("[file]", FILE_HELP)
    .option("--json", "Print the text, the token count and the receipt as JSON");
  addOptionFlags(command, PACKET_OPTIONS).action(printPacket);
}
