import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import Anthropic from "@anthropic-ai/sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import type { Turn } from "../../support/conversation.ts";
import { AWS } from "../../support/providers/aws.ts";
import { type Json, toRequest } from "../../support/requests.ts";

/** An answer as an agent takes it. */
export interface Said {
  /** What goes into its history. */
  entries: Json[];
  text: string;
  calls: { id?: string; name: string }[];
  inputTokens: number;
}

/** A provider's own client, with as little around it as an agent needs. */
export interface Sdk {
  request(turns: Turn[]): Json;
  key: string;
  ask(url: string, request: Json, streams: boolean): Promise<Said>;
  results(calls: Said["calls"], text: string): Json[];
  user(text: string): Json;
}

export const BEDROCK_MODEL = "us.anthropic.claude-opus-4-5-20251101-v1:0";

async function all(stream: AsyncIterable<Json>): Promise<Json[]> {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}

const textOf = (blocks: Json[]) => blocks.map((block) => (block.thought ? "" : (block.text ?? ""))).join("");

function claude(clientAt: (url: string) => Json, model = "claude-opus-4-8"): Sdk {
  return {
    request: (turns) => ({ ...toRequest("anthropic", turns), model }),
    key: "messages",
    async ask(url, request, streams) {
      const { messages } = clientAt(url);
      const { content, usage } = await (streams ? messages.stream(request).finalMessage() : messages.create(request));
      const inputTokens = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
      const calls = content.filter(({ type }: Json) => type === "tool_use");
      return { entries: [{ role: "assistant", content }], text: textOf(content), calls, inputTokens };
    },
    results: (calls, content) => [
      { role: "user", content: calls.map(({ id }) => ({ type: "tool_result", tool_use_id: id, content })) },
    ],
    user: (content) => ({ role: "user", content }),
  };
}

export const openaiAt = (url: string) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "test", maxRetries: 0 });
export const googleAt = (baseUrl: string) => new GoogleGenAI({ apiKey: "test", httpOptions: { baseUrl } });
export const bedrockAt = (endpoint: string, credentials = AWS) =>
  new BedrockRuntimeClient({ endpoint, region: "us-east-1", credentials: { ...credentials }, maxAttempts: 1 });
export const vertexAt = (url: string) => {
  const authClient: Json = { getRequestHeaders: async () => new Headers({ authorization: "Bearer test" }) };
  return new AnthropicVertex({ baseURL: `${url}/v1`, region: "global", projectId: "p", authClient, maxRetries: 0 });
};

const chat: Sdk = {
  request: (turns) => ({ ...toRequest("openai-chat", turns), model: "gpt-5" }),
  key: "messages",
  async ask(url, request, streams) {
    const { completions } = openaiAt(url).chat;
    const { choices, usage }: Json = await (streams
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    const { message } = choices[0];
    const calls = (message.tool_calls ?? []).map(({ id, function: { name } }: Json) => ({ id, name }));
    return { entries: [message], text: message.content ?? "", calls, inputTokens: usage.prompt_tokens };
  },
  results: (calls, content) => calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content })),
  user: (content) => ({ role: "user", content }),
};

const responses: Sdk = {
  request: (turns) => ({ ...toRequest("openai-responses", turns), model: "gpt-5" }),
  key: "input",
  async ask(url, request, streams) {
    const client = openaiAt(url).responses;
    const { output, usage }: Json = await (streams ? client.stream(request).finalResponse() : client.create(request));
    const entries = JSON.parse(JSON.stringify(output, (key, value) => (key.startsWith("parsed") ? undefined : value)));
    const calls = output.flatMap(({ call_id: id, name }: Json) => (id ? { id, name } : []));
    return {
      entries,
      text: textOf(output.flatMap(({ content = [] }: Json) => content)),
      calls,
      inputTokens: usage.input_tokens,
    };
  },
  results: (calls, output) => calls.map(({ id }) => ({ type: "function_call_output", call_id: id, output })),
  user: (content) => ({ role: "user", content }),
};

function geminiOver(send: (url: string, request: Json, streams: boolean) => Promise<Json[]>): Sdk {
  return {
    request: (turns) => toRequest("gemini", turns),
    key: "contents",
    async ask(url, request, streams) {
      const chunks = await send(url, request, streams);
      const entries = chunks.map(({ candidates }) => candidates[0].content);
      const parts = entries.flatMap((content) => content.parts);
      const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
      return { entries, text: textOf(parts), calls, inputTokens: chunks.at(-1).usageMetadata.promptTokenCount };
    },
    results: (calls, output) => [
      { role: "user", parts: calls.map(({ name }) => ({ functionResponse: { name, response: { output } } })) },
    ],
    user: (text) => ({ role: "user", parts: [{ text }] }),
  };
}

const gemini = geminiOver(async (url, { contents, ...config }, streams) => {
  const { models } = googleAt(url);
  const request = { model: "gemini-2.5-pro", contents, config };
  return streams ? all(await models.generateContentStream(request)) : [await models.generateContent(request)];
});

/** It has no SDK. Without `alt=sse`, its stream is a JSON array. */
const codeAssist = geminiOver(async (url, request, streams) => {
  const body = JSON.stringify({ model: "gemini-2.5-pro", project: "p", request });
  const answer = await fetch(`${url}/v1internal:${streams ? "streamGenerateContent" : "generateContent"}`, {
    method: "POST",
    body,
  });
  if (!answer.ok) throw new Error(await answer.text());
  return [await answer.json()].flat().map(({ response }) => response);
});

function joinConverse(events: Json[]): Json {
  const content: Json[] = [];
  for (const { contentBlockStart: start, contentBlockDelta: { contentBlockIndex: at, delta } = {} as Json } of events) {
    if (start) content[start.contentBlockIndex] = start.start;
    const { text, signature, redactedContent } = delta?.reasoningContent ?? {};
    if (delta?.toolUse) content[at].toolUse.input = JSON.parse(delta.toolUse.input);
    else if (signature) content[at].reasoningContent.reasoningText.signature = signature;
    else if (text) content[at] = { reasoningContent: { reasoningText: { text } } };
    else if (delta) content[at] = redactedContent ? { reasoningContent: { redactedContent } } : delta;
  }
  return { output: { message: { role: "assistant", content } }, usage: events.at(-1).metadata.usage };
}

const converse: Sdk = {
  request: (turns) => ({ ...toRequest("bedrock", turns), modelId: BEDROCK_MODEL }),
  key: "messages",
  async ask(url, request, streams) {
    const client = bedrockAt(url);
    const { output, usage }: Json = streams
      ? joinConverse(await all((await client.send(new ConverseStreamCommand(request))).stream as Json))
      : await client.send(new ConverseCommand(request));
    const { content } = output.message;
    const calls = content.flatMap(({ toolUse }: Json) =>
      toolUse ? { id: toolUse.toolUseId, name: toolUse.name } : [],
    );
    const inputTokens = usage.inputTokens + usage.cacheReadInputTokens + usage.cacheWriteInputTokens;
    return { entries: [output.message], text: textOf(content), calls, inputTokens };
  },
  results: (calls, text) => [
    { role: "user", content: calls.map(({ id }) => ({ toolResult: { toolUseId: id, content: [{ text }] } })) },
  ],
  user: (text) => ({ role: "user", content: [{ text }] }),
};

const ollama: Sdk = {
  request: (turns) => toRequest("ollama", turns),
  key: "messages",
  async ask(host, request, stream) {
    const answer: Json = await new Ollama({ host }).chat({ ...request, stream });
    const lines = stream ? await all(answer) : [answer];
    const joined = (key: string) => lines.map(({ message }) => message[key] ?? "").join("");
    const tool_calls = lines.flatMap(({ message }) => message.tool_calls ?? []);
    const entry = {
      role: "assistant",
      content: joined("content"),
      thinking: joined("thinking") || undefined,
      ...(tool_calls[0] && { tool_calls }),
    };
    return {
      entries: [entry],
      text: entry.content,
      calls: tool_calls.map((call) => call.function),
      inputTokens: lines.at(-1).prompt_eval_count,
    };
  },
  results: (calls, content) => calls.map(({ name }) => ({ role: "tool", tool_name: name, content })),
  user: (content) => ({ role: "user", content }),
};

const { accessKeyId: awsAccessKey, secretAccessKey: awsSecretKey } = AWS;

export const SDKS = {
  Anthropic: claude((baseURL) => new Anthropic({ baseURL, apiKey: "test", maxRetries: 0 })),
  "Claude on Vertex": claude(vertexAt, "claude-opus-4-5@20251101"),
  "Claude on Bedrock": claude(
    (baseURL) => new AnthropicBedrock({ baseURL, awsRegion: "us-east-1", awsAccessKey, awsSecretKey, maxRetries: 0 }),
    BEDROCK_MODEL,
  ),
  Converse: converse,
  Chat: chat,
  Responses: responses,
  Gemini: gemini,
  "Code Assist": codeAssist,
  Ollama: ollama,
};
