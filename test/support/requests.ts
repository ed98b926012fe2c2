import type { RequestFormatName } from "../../src/transcript/transcript.ts";
import type { Call, Step, Turn } from "./conversation.ts";

/** Tests reach freely into requests of every shape. */
export type Json = ReturnType<typeof JSON.parse>;

export const FORMATS: RequestFormatName[] = ["anthropic", "openai-chat", "openai-responses", "ai-sdk", "gemini"];

export const ALL_FORMATS: RequestFormatName[] = [...FORMATS, "bedrock", "ollama"];

export interface RequestOptions {
  system?: string;
  /** Anthropic's thinking mode. */
  thinking?: "adaptive" | "enabled";
}

const TOOL_NAMES = ["read", "edit", "bash"];
const SCHEMA = { type: "object", properties: { path: { type: "string" }, command: { type: "string" } } };

const some = (value: unknown, item: Json) => (value ? [item] : []);
const text = (value?: string) => some(value, { type: "text", text: value });

interface Writer {
  key: string;
  user(words: string): Json;
  step(step: Step): Json[];
  body(entries: Json[], system: string, options: RequestOptions): Json;
}

const anthropic: Writer = {
  key: "messages",
  user: (content) => ({ role: "user", content }),
  step({ thinking, signature = "unsigned", text: words, calls, interjection }) {
    const uses = calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input }));
    const results = calls.map(({ id, result, failed }) => ({
      type: "tool_result",
      tool_use_id: id,
      content: result,
      ...(failed && { is_error: true }),
    }));
    const thought = some(thinking, { type: "thinking", thinking, signature });
    return [
      { role: "assistant", content: [...thought, ...text(words), ...uses] },
      ...some(calls.length, { role: "user", content: [...results, ...text(interjection)] }),
    ];
  },
  body: (messages, system, { thinking }) => ({
    model: "claude-test",
    max_tokens: 4096,
    system,
    tools: TOOL_NAMES.map((name) => ({ name, input_schema: SCHEMA })),
    ...(thinking && { thinking: { type: thinking } }),
    messages,
  }),
};

const chatCall = ({ id, name, input }: Call) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(input) },
});

const chat: Writer = {
  key: "messages",
  user: anthropic.user,
  step: ({ text: words, calls, interjection }) => [
    { role: "assistant", content: words ?? null, ...(calls.length > 0 && { tool_calls: calls.map(chatCall) }) },
    ...calls.map(({ id, result }) => ({ role: "tool", tool_call_id: id, content: result })),
    ...some(interjection, { role: "user", content: interjection }),
  ],
  body: (messages, content) => ({
    model: "gpt-test",
    tools: TOOL_NAMES.map((name) => ({ type: "function", function: { name, parameters: SCHEMA } })),
    messages: [{ role: "system", content }, ...messages],
  }),
};

const responses: Writer = {
  key: "input",
  user: (words) => ({ type: "message", role: "user", content: [{ type: "input_text", text: words }] }),
  step({ thinking, text: words, calls, interjection }) {
    const id = `rs_${thinking?.length}_${calls[0]?.id ?? words?.length}`;
    const summary = [{ type: "summary_text", text: thinking }];
    const items = [
      ...some(words, { type: "message", role: "assistant", content: [{ type: "output_text", text: words }] }),
      ...calls.map((call) => ({ type: "function_call", call_id: call.id, ...chatCall(call).function })),
    ];
    // The real provider knows by its id which reasoning an item came with. Ours reads it off the id.
    if (thinking) items[0].id = `after_${id}`;
    return [
      ...some(thinking, { type: "reasoning", id, summary, encrypted_content: "gAAAA".repeat(20) }),
      ...items,
      ...calls.map((call) => ({ type: "function_call_output", call_id: call.id, output: call.result })),
      ...some(interjection, responses.user(interjection ?? "")),
    ];
  },
  body: (input, instructions) => ({
    model: "gpt-test",
    store: false,
    instructions,
    tools: TOOL_NAMES.map((name) => ({ type: "function", name, parameters: SCHEMA })),
    input,
  }),
};

const aiSdk: Writer = {
  key: "messages",
  user: (words) => ({ role: "user", content: text(words) }),
  step({ thinking, signature = "unsigned", text: words, calls, interjection }) {
    const named = ({ id, name }: Call) => ({ toolCallId: id, toolName: name });
    const uses = calls.map((call) => ({ type: "tool-call", ...named(call), input: call.input }));
    const results = calls.map((call) => ({
      type: "tool-result",
      ...named(call),
      output: { type: call.failed ? "error-text" : "text", value: call.result },
    }));
    const thought = { type: "reasoning", text: thinking, providerOptions: { anthropic: { signature } } };
    return [
      { role: "assistant", content: [...some(thinking, thought), ...text(words), ...uses] },
      ...some(calls.length, { role: "tool", content: results }),
      ...some(interjection, aiSdk.user(interjection ?? "")),
    ];
  },
  body: (messages, content, { thinking }) => ({
    ...(thinking && { providerOptions: { anthropic: { thinking: { type: thinking } } } }),
    messages: [{ role: "system", content }, ...messages],
  }),
};

const gemini: Writer = {
  key: "contents",
  user: (words) => ({ role: "user", parts: [{ text: words }] }),
  step({ thinking, text: words, calls, interjection }) {
    const uses = calls.map(({ id, name, input }, at) => ({
      functionCall: { name, args: input },
      ...(at === 0 && { thoughtSignature: `signed_${id}` }),
    }));
    const results = calls.map(({ name, result, failed }) => ({
      functionResponse: { name, response: { [failed ? "error" : "output"]: result } },
    }));
    const thought = some(thinking, { text: thinking, thought: true });
    return [
      { role: "model", parts: [...thought, ...some(words, { text: words }), ...uses] },
      ...some(calls.length, { role: "user", parts: results }),
      ...some(interjection, gemini.user(interjection ?? "")),
    ];
  },
  body: (contents, system) => ({
    systemInstruction: { parts: [{ text: system }] },
    tools: [{ functionDeclarations: TOOL_NAMES.map((name) => ({ name, parameters: SCHEMA })) }],
    contents,
  }),
};

const bedrock: Writer = {
  key: "messages",
  user: (words) => ({ role: "user", content: [{ text: words }] }),
  step({ thinking, signature = "unsigned", text: words, calls, interjection }) {
    const uses = calls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } }));
    const results = calls.map(({ id, result, failed }) => ({
      toolResult: { toolUseId: id, content: [{ text: result }], ...(failed && { status: "error" }) },
    }));
    const thought = some(thinking, { reasoningContent: { reasoningText: { text: thinking, signature } } });
    return [
      { role: "assistant", content: [...thought, ...some(words, { text: words }), ...uses] },
      ...some(calls.length, { role: "user", content: [...results, ...some(interjection, { text: interjection })] }),
    ];
  },
  body: (messages, system) => ({
    system: [{ text: system }],
    toolConfig: { tools: TOOL_NAMES.map((name) => ({ toolSpec: { name, inputSchema: { json: SCHEMA } } })) },
    messages,
  }),
};

const ollama: Writer = {
  key: "messages",
  user: anthropic.user,
  step: ({ thinking, text: content = "", calls, interjection }) => [
    {
      role: "assistant",
      content,
      ...(thinking && { thinking }),
      ...(calls.length > 0 && {
        tool_calls: calls.map(({ name, input }) => ({ function: { name, arguments: input } })),
      }),
    },
    ...calls.map(({ result }) => ({ role: "tool", content: result })),
    ...some(interjection, { role: "user", content: interjection }),
  ],
  body: (messages, system, options) => ({ ...chat.body(messages, system, options), model: "local" }),
};

const WRITERS = {
  bedrock,
  ollama,
  anthropic,
  "openai-chat": chat,
  "openai-responses": responses,
  "ai-sdk": aiSdk,
  gemini,
};

export function toRequest(format: RequestFormatName, turns: readonly Turn[], options: RequestOptions = {}): Json {
  const writer = WRITERS[format];
  const entries = turns.flatMap((turn) => (turn.role === "user" ? [writer.user(turn.text)] : writer.step(turn)));
  return writer.body(entries, options.system ?? "You are a careful coding agent.", options);
}

export function entriesOf(format: RequestFormatName, request: Json): Json[] {
  return Array.isArray(request) ? request : request[WRITERS[format].key];
}
