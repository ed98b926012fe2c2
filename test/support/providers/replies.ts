import type { RequestFormatName } from "../../../src/transcript/transcript.ts";
import type { Json } from "../requests.ts";

export type WireFormat = Exclude<RequestFormatName, "ai-sdk">;

export interface Reply {
  thinking?: string;
  text?: string;
  calls?: { id: string; name: string; input: unknown }[];
  /** The usage to report. A large one makes a harness compact. */
  inputTokens?: number;
  error?: { status: number; message: string };
  /** The connection breaks before this event of a stream, counted from the end if negative. */
  breaksAt?: number;
}

/** The input includes what was read from the cache and written to it. */
export interface Bill {
  inputTokens: number;
  outputTokens: number;
  read: number;
  written: number;
}

export interface Context extends Bill {
  model: string;
  signature?: string;
}

/** One reply, whole and as the events of a stream. */
export interface Rendered {
  body: Json;
  events: Json[];
}

export const OUTPUT_TOKENS = 7;

/** Harnesses merge messages that share an id. */
let idsGiven = 0;
const newId = (prefix: string) => `${prefix}_mock${++idsGiven}`;

function anthropic(
  { thinking, text, calls = [] }: Reply,
  { model, inputTokens, read, written, signature }: Context,
): Rendered {
  const content: Json[] = [
    ...(thinking ? [{ type: "thinking", thinking, signature }] : []),
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map((call) => ({ type: "tool_use", ...call })),
  ];
  const stop = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
  const cache = { cache_read_input_tokens: read, cache_creation_input_tokens: written };
  const usage = { input_tokens: inputTokens - read - written, output_tokens: OUTPUT_TOKENS, ...cache };
  const body = { id: newId("msg"), type: "message", role: "assistant", model, content, ...stop, usage };
  const blocks = content.flatMap((block, index) => {
    const [empty, ...deltas]: Json[] = {
      thinking: [
        { thinking: "", signature: "" },
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature },
      ],
      text: [{ text: "" }, { type: "text_delta", text }],
      tool_use: [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }],
    }[block.type as "thinking" | "text" | "tool_use"];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  const events = [
    { type: "message_start", message: { ...body, content: [], stop_reason: null } },
    ...blocks,
    { type: "message_delta", delta: stop, usage: { output_tokens: OUTPUT_TOKENS } },
    { type: "message_stop" },
  ];
  return { body, events };
}

function chat({ text, calls = [] }: Reply, { model, inputTokens, read }: Context): Rendered {
  const toolCalls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  const deltas = [
    { role: "assistant", content: text ?? null },
    ...toolCalls.flatMap(({ function: { name, arguments: json }, ...call }) => [
      { tool_calls: [{ ...call, function: { name, arguments: json.slice(0, 4) } }] },
      { tool_calls: [{ index: call.index, function: { arguments: json.slice(4) } }] },
    ]),
  ];
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const total_tokens = inputTokens + OUTPUT_TOKENS;
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: OUTPUT_TOKENS,
    total_tokens,
    prompt_tokens_details: { cached_tokens: read },
  };
  const chunk = { id: newId("chatcmpl"), object: "chat.completion.chunk", created: 0, model };
  return {
    body: { ...chunk, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ],
  };
}

function responses({ thinking, text, calls = [] }: Reply, { model, inputTokens, read }: Context): Rendered {
  const part = { type: "output_text", text, annotations: [] };
  const output: Json[] = [
    ...(text ? [{ type: "message", id: newId("msg"), role: "assistant", status: "completed", content: [part] }] : []),
    ...calls.map(({ id, name, input }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    })),
  ];
  if (thinking && output[0]) {
    const id = newId("rs");
    output[0].id = `after_${id}`;
    output.unshift({
      type: "reasoning",
      id,
      summary: [{ type: "summary_text", text: thinking }],
      encrypted_content: "gA",
    });
  }
  const usage = {
    input_tokens: inputTokens,
    output_tokens: OUTPUT_TOKENS,
    total_tokens: inputTokens + OUTPUT_TOKENS,
    input_tokens_details: { cached_tokens: read },
  };
  const body = { id: newId("resp"), object: "response", created_at: 0, status: "completed", model, output, usage };
  const items = output.flatMap((item, output_index) => {
    const done = { type: "response.output_item.done", output_index, item };
    if (item.type !== "message") return [{ ...done, type: "response.output_item.added" }, done];
    const place = { item_id: item.id, output_index, content_index: 0 };
    return [
      { type: "response.output_item.added", output_index, item: { ...item, content: [] } },
      { type: "response.content_part.added", ...place, part: { ...part, text: "" } },
      { type: "response.output_text.delta", ...place, delta: text },
      done,
    ];
  });
  const events = [
    { type: "response.created", response: { ...body, status: "in_progress", output: [], usage: null } },
    ...items,
    { type: "response.completed", response: body },
  ];
  return { body, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}

/** Only the first call of a turn is signed. */
function gemini({ text, calls = [] }: Reply, { inputTokens, read }: Context): Rendered {
  const parts = [
    ...(text ? [{ text }] : []),
    ...calls.map(({ id, name, input }, at) => ({
      functionCall: { name, args: input },
      ...(at === 0 && { thoughtSignature: `signed_${id}` }),
    })),
  ];
  const usageMetadata = {
    promptTokenCount: inputTokens,
    candidatesTokenCount: OUTPUT_TOKENS,
    cachedContentTokenCount: read,
  };
  const chunk = (some: Json[], finishReason?: string) => ({
    candidates: [{ content: { role: "model", parts: some }, finishReason }],
    usageMetadata,
  });
  return {
    body: chunk(parts, "STOP"),
    events: parts.map((part) => chunk([part], part === parts.at(-1) ? "STOP" : undefined)),
  };
}

function bedrock({ thinking, text, calls = [] }: Reply, { inputTokens, read, written, signature }: Context): Rendered {
  const content: Json[] = [
    ...(thinking ? [{ reasoningContent: { reasoningText: { text: thinking, signature } } }] : []),
    ...(text ? [{ text }] : []),
    ...calls.map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } })),
  ];
  const stopReason = calls.length > 0 ? "tool_use" : "end_turn";
  const usage = {
    inputTokens: inputTokens - read - written,
    outputTokens: OUTPUT_TOKENS,
    cacheReadInputTokens: read,
    cacheWriteInputTokens: written,
  };
  const blocks = content.flatMap(({ toolUse, reasoningContent }, contentBlockIndex) => {
    let deltas: Json[] = [toolUse ? { toolUse: { input: JSON.stringify(toolUse.input) } } : { text }];
    if (reasoningContent) deltas = [{ reasoningContent: { text: thinking } }, { reasoningContent: { signature } }];
    return [
      ...(toolUse
        ? [{ contentBlockStart: { contentBlockIndex, start: { toolUse: { ...toolUse, input: undefined } } } }]
        : []),
      ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
      { contentBlockStop: { contentBlockIndex } },
    ];
  });
  return {
    body: { output: { message: { role: "assistant", content } }, stopReason, usage },
    events: [
      { messageStart: { role: "assistant" } },
      ...blocks,
      { messageStop: { stopReason } },
      { metadata: { usage } },
    ],
  };
}

function ollama({ thinking, text = "", calls = [] }: Reply, { model, inputTokens }: Context): Rendered {
  const tool_calls = calls.map(({ name, input }) => ({ function: { name, arguments: input } }));
  const fields = [{ thinking }, { content: text }, ...(calls.length > 0 ? [{ tool_calls }] : [])];
  const line = (...some: Json[]) => ({
    model,
    message: Object.assign({ role: "assistant", content: "" }, ...some),
    done: false,
  });
  const end = { done: true, done_reason: "stop", prompt_eval_count: inputTokens, eval_count: OUTPUT_TOKENS };
  return {
    body: { ...line(...fields), ...end },
    events: [...fields.map((field) => line(field)), { ...line(), ...end }],
  };
}

export const RENDERERS = { anthropic, "openai-chat": chat, "openai-responses": responses, gemini, bedrock, ollama };

export function errorBody(format: WireFormat, message: string, code: string | null = null): Json {
  if (format === "anthropic") return { type: "error", error: { type: "invalid_request_error", message } };
  if (format === "bedrock") return { message };
  if (format === "ollama") return { error: message };
  if (format === "gemini") return { error: { code: 400, status: "INVALID_ARGUMENT", message } };
  return { error: { type: "invalid_request_error", message, param: null, code } };
}
