import type { Json } from "../requests.ts";

export function* checkOllamaChat({ messages }: Json): Generator<string> {
  let owed = 0;
  for (const [index, { role, content, tool_calls: calls = [] }] of messages.entries()) {
    if (typeof content !== "string") yield `messages.${index}: cannot unmarshal into content of type string`;
    owed = role === "tool" ? owed - 1 : calls.length;
    if (owed < 0) yield `messages.${index}: a result answers no call`;
  }
}
