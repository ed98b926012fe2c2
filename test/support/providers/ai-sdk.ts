import { modelMessageSchema } from "ai";
import type { Json } from "../requests.ts";
import { checkAnthropic } from "./anthropic.ts";

function toBlock(part: Json): Json {
  if (part.type === "tool-call") return { type: "tool_use", id: part.toolCallId, input: part.input };
  if (part.type === "tool-result") return { type: "tool_result", tool_use_id: part.toolCallId, content: part.output };
  if (part.type !== "reasoning") return part;
  return { type: "thinking", thinking: part.text, signature: part.providerOptions?.anthropic?.signature };
}

/** What the SDK would send to Anthropic, the strictest of its providers. */
export function toAnthropic({ messages, providerOptions }: Json): Json {
  const first = messages.findIndex(({ role }: Json) => role !== "system");
  const converted: Json[] = [];
  for (const { role, content } of messages.slice(first)) {
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content.map(toBlock);
    const side = role === "tool" ? "user" : role;
    if (converted.at(-1)?.role === side && blocks.length > 0) converted.at(-1).content.push(...blocks);
    else converted.push({ role: side, content: blocks });
  }
  const system = messages.slice(0, first).map(({ content }: Json) => ({ type: "text", text: content }));
  return { system, thinking: providerOptions?.anthropic?.thinking, messages: converted };
}

export function* checkAiSdk(request: Json): Generator<string> {
  for (const [index, message] of request.messages.entries())
    if (!modelMessageSchema.safeParse(message).success) yield `messages.${index}: not a ModelMessage`;
  yield* checkAnthropic(toAnthropic(request));
}
