export type Block =
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content: string; is_error?: boolean };

export interface Turn {
  readonly role: "user" | "assistant";
  readonly content: Block[];
}

/** An Anthropic request, in the one shape that the benchmark gives every input. */
export interface Conversation {
  readonly model: string;
  readonly max_tokens: number;
  readonly messages: readonly Turn[];
}

let openings = 0;

/** `compact` knows a conversation by its content from the first message on, so a new opening makes a new one. */
export function unseen(conversation: Conversation): Conversation {
  const [first, ...rest] = conversation.messages as [Turn, ...Turn[]];
  const opening: Block = { type: "text", text: `Run ${openings++}.` };
  return { ...conversation, messages: [{ ...first, content: [opening, ...first.content] }, ...rest] };
}

/** The requests that an agent sent on the way here, oldest first: at most `count`, and the whole one last. */
export function lastRequests(conversation: Conversation, count: number): Conversation[] {
  const { messages } = conversation;
  const ends = messages.flatMap(({ role }, index) => (role === "user" ? [index + 1] : [])).slice(-count);
  return ends.map((end) => ({ ...conversation, messages: messages.slice(0, end) }));
}
