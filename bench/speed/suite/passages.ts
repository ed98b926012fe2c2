import { type Passage, Voice } from "../../../src/bindings/engine.ts";
import type { Block, Conversation, Turn } from "./conversation.ts";

function passagesOfBlock(block: Block, role: Turn["role"], age: number): Passage[] {
  switch (block.type) {
    case "text":
      return [{ text: block.text, voice: role === "assistant" ? Voice.agent : Voice.user, age }];
    case "tool_result":
      return [{ text: block.content, voice: Voice.result, age }];
    case "tool_use":
      return Object.values(typeof block.input === "object" ? { ...block.input } : [block.input])
        .filter((value) => typeof value === "string")
        .map((text) => ({ text, voice: Voice.call, age }));
  }
}

/** All the text of a conversation. */
export function passagesOf({ messages }: Conversation): Passage[] {
  return messages.flatMap(({ content, role }, index) =>
    content.flatMap((block) => passagesOfBlock(block, role, messages.length - index)),
  );
}
