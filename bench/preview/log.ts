import { generateConversation, type Turn } from "../../test/support/conversation.ts";

function recordsOf(turn: Turn, id: string): unknown[] {
  if (turn.role === "user") return [{ type: "user", message: { role: "user", content: turn.text } }];
  const calls = turn.calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input }));
  const results = turn.calls.map(({ id, result }) => ({ type: "tool_result", tool_use_id: id, content: result }));
  const content = [...(turn.text ? [{ type: "text", text: turn.text }] : []), ...calls];
  const reply = { type: "assistant", message: { id, role: "assistant", content } };
  return results.length === 0 ? [reply] : [reply, { type: "user", message: { role: "user", content: results } }];
}

/** A Claude Code log that is nearly all conversation. A real one of this size is mostly metadata, and quicker. */
export function generatedLog(bytes: number): Buffer {
  const lines: string[] = [];
  let size = 0;
  for (const [at, turn] of generateConversation({ seed: 1, steps: bytes / 1000, resultLines: 200 }).entries()) {
    if (size >= bytes) break;
    for (const record of recordsOf(turn, `msg_${at}`)) {
      const line = `${JSON.stringify(record)}\n`;
      lines.push(line);
      size += Buffer.byteLength(line);
    }
  }
  return Buffer.from(lines.join(""));
}
