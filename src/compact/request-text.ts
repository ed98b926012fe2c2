import { spellOutControls } from "../printable.ts";
import { writeExactly } from "../transcript/exact-json.ts";
import type { Transcript } from "../transcript/transcript.ts";

/** A rewritten request as a file like the one that was read: JSON Lines stay lines, and long numbers keep their digits. */
export function requestText(read: Transcript, request: unknown, indent = 0): string {
  const cameAsLines = read.messages[0]?.position.line !== undefined;
  const lines = cameAsLines && Array.isArray(request) ? request.map((message) => writeExactly(message)) : undefined;
  return spellOutControls(lines?.join("\n") ?? writeExactly(request, indent));
}
