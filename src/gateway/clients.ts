import type { HeaderMap } from "../http/header-map.ts";

// The few clients that need an answer of their own.

export function isCodex(headers: HeaderMap): boolean {
  return /codex/i.test(`${headers.get("originator")} ${headers.get("user-agent")}`);
}

export function isGeminiCli(headers: HeaderMap): boolean {
  return /gemini-?cli/i.test(headers.get("user-agent") ?? "");
}

export function isAiSdk(headers: HeaderMap): boolean {
  return /\bai-sdk\b/.test(headers.get("user-agent") ?? "");
}

/** `@google/generative-ai`, which LangChain's `ChatGoogleGenerativeAI` calls. */
export function isOldGeminiSdk(headers: HeaderMap): boolean {
  return /(?:^| )genai-js\//.test(headers.get("x-goog-api-client") ?? "");
}

/** OpenAI's `responses.stream()`, which throws where a stream changes its id. */
export function isStreamHelper(headers: HeaderMap): boolean {
  return headers.get("x-stainless-helper-method") === "stream";
}
