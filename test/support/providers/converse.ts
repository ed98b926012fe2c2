import type { Json } from "../requests.ts";
import { checkAnthropic } from "./anthropic.ts";

function toBlock({ text, toolUse, toolResult, reasoningContent, ...other }: Json): Json {
  if (toolUse) return { type: "tool_use", id: toolUse.toolUseId, input: toolUse.input };
  if (toolResult) return { type: "tool_result", tool_use_id: toolResult.toolUseId, content: toolResult.content };
  if (reasoningContent) return { type: "thinking", signature: reasoningContent.reasoningText.signature };
  return text === undefined ? other : { type: "text", text };
}

/** What Bedrock would send to Claude. */
export function converseToAnthropic({ system, toolConfig, messages }: Json): Json {
  const blocks = (content: Json[]) => content.filter((block) => !block.cachePoint).map(toBlock);
  return {
    system: blocks(system ?? []),
    tools: toolConfig?.tools,
    messages: messages.map(({ role, content }: Json) => ({ role, content: blocks(content) })),
  };
}

export function* checkConverse(request: Json): Generator<string> {
  for (const [index, { role, content }] of request.messages.entries()) {
    if (role === request.messages[index - 1]?.role) yield `messages.${index}: roles must alternate`;
    if (!Array.isArray(content) || content.some((block: Json) => Object.keys(block).length !== 1))
      return yield `messages.${index}: each content block must set exactly one member`;
  }
  yield* checkAnthropic(converseToAnthropic(request));
}
