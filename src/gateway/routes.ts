import type { RequestFormatName } from "../transcript/transcript.ts";

export type Provider = "anthropic" | "openai" | "gemini";

export type OwnRoute = "health" | "preview" | "fog";

/** A call that carries a conversation. */
export interface Route {
  readonly format: RequestFormatName;
  readonly provider: Provider;
  /** It is rewritten like the call that it asks about, but no model sees it. */
  readonly countsOnly?: boolean;
  /** Gemini names the model in the path. */
  readonly model?: string;
}

/** Only the ends of paths are given, since hosts and clouds put their own prefixes before them. */
const ROUTES: readonly (readonly [RegExp, Route])[] = [
  [/(?:^|\/v1)\/messages$/, { format: "anthropic", provider: "anthropic" }],
  [/(?:^|\/v1)\/messages\/count_tokens$/, { format: "anthropic", provider: "anthropic", countsOnly: true }],
  [/\/chat\/completions$/, { format: "openai-chat", provider: "openai" }],
  [/\/responses$/, { format: "openai-responses", provider: "openai" }],
  [/\/([^/:]+)(?::|%3A)(?:generateContent|streamGenerateContent)$/, { format: "gemini", provider: "gemini" }],
];

export function findRoute(method: string, path: string): Route | undefined {
  if (method !== "POST") return undefined;
  for (const [pattern, route] of ROUTES) {
    const match = pattern.exec(path);
    if (match) return { ...route, model: match[1] };
  }
  return undefined;
}

/** The gateway's own routes stand under a prefix, so that they hide none of the upstream's. */
export function findOwnRoute(path: string): { readonly name: OwnRoute; readonly rest: string } | undefined {
  const match = /^\/context-ledger\/(health|preview|fog)(?=\/|$)/.exec(path);
  return match ? { name: match[1] as OwnRoute, rest: path.slice(match[0].length) } : undefined;
}

/** Whose conventions the client of any other call follows. It shapes errors and keys, and never picks a host. */
export function guessProvider(headers: Headers, url: URL): Provider {
  if (headers.has("anthropic-version") || headers.has("x-api-key")) return "anthropic";
  return headers.has("x-goog-api-key") || url.searchParams.has("key") ? "gemini" : "openai";
}
