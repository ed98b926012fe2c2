import type { HeaderMap } from "../http/header-map.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";

export type Provider = "anthropic" | "openai" | "gemini" | "bedrock" | "ollama";
export type WireFormat = Exclude<RequestFormatName, "ai-sdk">;
export type OwnRoute = "health" | "preview" | "fog" | "metrics" | "page";

/** A call that carries a conversation. */
export interface Route {
  readonly format: WireFormat;
  readonly provider: Provider;
  /** A count is rewritten like the call that it asks about, but no model sees it. A summary calls no tool. A preview gets the packet and the receipt in place of a request. */
  readonly asks?: "count" | "summary" | "preview";
  /** Where the path names it. */
  readonly model?: string;
  /** The keys under which the body may hold the request. */
  readonly wrapper?: readonly string[];
  /** The path serves other formats too, and this field tells ours. */
  readonly knownBy?: string;
}

const ANTHROPIC: Route = { format: "anthropic", provider: "anthropic" };
const RESPONSES: Route = { format: "openai-responses", provider: "openai" };
const GEMINI: Route = { format: "gemini", provider: "gemini" };
const CONVERSE: Route = { format: "bedrock", provider: "bedrock" };

/** Only the ends of paths are given, since hosts and clouds put their own prefixes before them. The first match holds. */
const ROUTES: readonly (readonly [RegExp, Route])[] = [
  [/(?:^|\/v1)\/messages$/, ANTHROPIC],
  [/(?:^|\/v1)\/messages\/count_tokens$/, { ...ANTHROPIC, asks: "count" }],
  [/\/anthropic\/models\/count-tokens:rawPredict$/, { ...ANTHROPIC, asks: "count" }],
  [/\/anthropic\/models\/([^/:]+):(?:rawPredict|streamRawPredict)$/, ANTHROPIC],
  [/\/chat\/completions$/, { format: "openai-chat", provider: "openai" }],
  [/\/responses$/, RESPONSES],
  [/\/responses\/input_tokens$/, { ...RESPONSES, asks: "count" }],
  [/\/responses\/compact$/, { ...RESPONSES, asks: "summary" }],
  [/\/v1internal:(?:generateContent|streamGenerateContent)$/, { ...GEMINI, wrapper: ["request"] }],
  [/\/v1internal:countTokens$/, { ...GEMINI, wrapper: ["request"], asks: "count" }],
  [/\/([^/:]+):(?:generateContent|streamGenerateContent)$/, GEMINI],
  [/\/([^/:]+):countTokens$/, { ...GEMINI, wrapper: ["generateContentRequest"], asks: "count" }],
  [
    /\/model\/(.+)\/invoke(?:-with-response-stream)?$/,
    { ...ANTHROPIC, provider: "bedrock", knownBy: "anthropic_version" },
  ],
  [/\/model\/(.+)\/converse(?:-stream)?$/, CONVERSE],
  [/\/model\/(.+)\/count-tokens$/, { ...CONVERSE, wrapper: ["input", "converse"], asks: "count" }],
  [/\/api\/chat$/, { format: "ollama", provider: "ollama" }],
];

export function findRoute(method: string, path: string): Route | undefined {
  if (method !== "POST") return undefined;
  const plain = path.replace(/%(?:3A|2F|40)/gi, decodeURIComponent);
  for (const [pattern, route] of ROUTES) {
    const match = pattern.exec(plain);
    if (match) return { model: match[1], ...route };
  }
  return undefined;
}

/** The gateway's own routes stand under a prefix, so that they hide none of the upstream's. */
export function findOwnRoute(path: string): { readonly name: OwnRoute; readonly rest: string } | undefined {
  const match = /^\/context-ledger(?:\/(health|preview|fog|metrics)(?=\/|$)|\/?$)/.exec(path);
  return match ? { name: (match[1] ?? "page") as OwnRoute, rest: path.slice(match[0].length) } : undefined;
}

/** Whose conventions the client of any other call follows. It shapes errors and keys, and never picks a host. */
export function guessProvider(headers: HeaderMap, url: URL): Provider {
  if (headers.has("x-amz-date")) return "bedrock";
  if (headers.has("anthropic-version") || headers.has("x-api-key")) return "anthropic";
  return headers.has("x-goog-api-key") || url.searchParams.has("key") ? "gemini" : "openai";
}
