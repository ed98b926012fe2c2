import {
  type BaseMessage,
  type BaseMessageLike,
  coerceMessageLikeToMessage,
  trimMessages,
} from "@langchain/core/messages";
import { type ModelMessage, pruneMessages } from "ai";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Block, Conversation } from "./conversation.ts";
import { bodyOf, parseBody } from "./job.ts";
import { BUDGET } from "./names.ts";

const AS_ORDINARY_TEXT = { disallowedSpecial: new Set<string>() };

export function countWithGptTokenizer(text: string): number {
  return countTokens(text, AS_ORDINARY_TEXT);
}

function only<Type extends Block["type"]>(type: Type, blocks: readonly Block[]): Extract<Block, { type: Type }>[] {
  return blocks.filter((block): block is Extract<Block, { type: Type }> => block.type === type);
}

function toLangChain({ messages }: Conversation): BaseMessageLike[] {
  return messages.flatMap(({ role, content }): BaseMessageLike[] => {
    const said = only("text", content).map(({ text }) => text);
    const calls = only("tool_use", content).map(({ id, name, input }) => ({ id, name, args: input }));
    if (role === "assistant") return [{ role, content: said.join("\n"), tool_calls: calls }];
    return [
      ...only("tool_result", content).map(({ tool_use_id, content }) => ({
        role: "tool",
        tool_call_id: tool_use_id,
        content,
      })),
      ...said.map((text) => ({ role, content: text })),
    ];
  });
}

function toAiSdk({ messages }: Conversation): ModelMessage[] {
  const toolNames = new Map<string, string>();
  return messages.flatMap(({ role, content }): ModelMessage[] => {
    const said = only("text", content);
    const calls = only("tool_use", content).map(({ id, name, input }) => {
      toolNames.set(id, name);
      return { type: "tool-call" as const, toolCallId: id, toolName: name, input };
    });
    if (role === "assistant") return [{ role, content: [...said, ...calls] }];
    const results = only("tool_result", content).map(({ tool_use_id, content }) => ({
      type: "tool-result" as const,
      toolCallId: tool_use_id,
      toolName: toolNames.get(tool_use_id) ?? "",
      output: { type: "text" as const, value: content },
    }));
    const turns: ModelMessage[] = [
      { role: "tool", content: results },
      { role, content: said },
    ];
    return turns.filter((turn) => turn.content.length > 0);
  });
}

/** Each rival gets the conversation in its own format, converted off the clock. */
export function trimJob(conversation: Conversation, count: (text: string) => number): () => Promise<Uint8Array> {
  const body = bodyOf(toLangChain(conversation));
  return async () => {
    // `trimMessages` asks for the count of every ever shorter list. Without this it would take minutes.
    const counted = new Map<BaseMessage, number>();
    const tokensOf = (message: BaseMessage): number => {
      const tokens =
        counted.get(message) ??
        count(`${message.content}${"tool_calls" in message ? JSON.stringify(message.tool_calls) : ""}`);
      counted.set(message, tokens);
      return tokens;
    };
    const tokenCounter = (list: BaseMessage[]): number => list.reduce((sum, message) => sum + tokensOf(message), 0);
    const messages = (parseBody(body) as BaseMessageLike[]).map(coerceMessageLikeToMessage);
    return bodyOf(await trimMessages(messages, { maxTokens: BUDGET, strategy: "last", tokenCounter }));
  };
}

export function pruneJob(conversation: Conversation): () => Uint8Array {
  const body = bodyOf(toAiSdk(conversation));
  return () =>
    bodyOf(pruneMessages({ messages: parseBody(body) as ModelMessage[], toolCalls: "before-last-2-messages" }));
}
