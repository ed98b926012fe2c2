import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { ContextLedgerError } from "../../src/errors.ts";
import { readTranscript } from "../../src/input/read.ts";
import { readLog } from "../../src/node/index.ts";
import { sampleRequest } from "../../src/sample/sample.ts";
import type { Message, Part } from "../../src/transcript/transcript.ts";
import type { Block, Conversation, Turn } from "./suite/conversation.ts";

export interface Input {
  readonly name: string;
  readonly conversation: Conversation;
}

/** Pictures and thinking are left out, since the rivals' formats have no common place for them. */
function blocksOf(part: Part): Block[] {
  switch (part.type) {
    case "text":
      return [{ type: "text", text: part.text }];
    case "call":
      return [{ type: "tool_use", id: part.id, name: part.name, input: part.input }];
    case "result":
      return [
        { type: "tool_result", tool_use_id: part.callId, content: part.text, is_error: part.failed || undefined },
      ];
    default:
      return [];
  }
}

function inputOf(name: string, history: readonly Pick<Message, "role" | "parts">[]): Input {
  const messages: Turn[] = [];
  for (const message of history) {
    const content = message.parts.flatMap(blocksOf);
    const role = message.role === "assistant" ? "assistant" : "user";
    if (message.role === "system" || content.length === 0) continue;
    if (messages.at(-1)?.role === role) messages.at(-1)?.content.push(...content);
    else if (role === "user" || messages.length > 0) messages.push({ role, content });
  }
  if (messages.at(-1)?.role === "assistant") messages.pop();
  if (messages.length === 0) throw new ContextLedgerError("malformed-input", `${name} has no message from a user`);
  return { name, conversation: { model: "model", max_tokens: 4096, messages } };
}

export async function fileInput(path: string): Promise<Input> {
  return inputOf(`\`${basename(path)}\``, (await readLog(path)).messages);
}

/** The demo's conversation, with a read of this project's source: real code, and nothing repeated to fill. */
export function generatedInput(): Input {
  const source = new URL("../../src/", import.meta.url);
  const reads = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !file.includes("generated"))
    .sort()
    .flatMap((file, index): Pick<Message, "role" | "parts">[] => {
      const id = `read_${index}`;
      const text = readFileSync(new URL(file, source), "utf8");
      return [
        { role: "assistant", parts: [{ type: "call", id, name: "Read", input: { file_path: `src/${file}` } }] },
        { role: "user", parts: [{ type: "result", callId: id, text, failed: false }] },
      ];
    });
  const { messages } = readTranscript(sampleRequest());
  const opening = messages.findIndex(({ role }) => role === "assistant");
  return inputOf("the generated conversation", [...messages.slice(0, opening), ...reads, ...messages.slice(opening)]);
}
