import type { Provider, Route } from "./routes.ts";

/** Each provider's word for an HTTP status. */
const KINDS = {
  400: { anthropic: "invalid_request_error", openai: "invalid_request_error", gemini: "INVALID_ARGUMENT" },
  401: { anthropic: "authentication_error", openai: "invalid_request_error", gemini: "UNAUTHENTICATED" },
  404: { anthropic: "not_found_error", openai: "invalid_request_error", gemini: "NOT_FOUND" },
  426: { anthropic: "invalid_request_error", openai: "invalid_request_error", gemini: "INVALID_ARGUMENT" },
  499: { anthropic: "api_error", openai: "server_error", gemini: "CANCELLED" },
  500: { anthropic: "api_error", openai: "server_error", gemini: "INTERNAL" },
  502: { anthropic: "api_error", openai: "server_error", gemini: "UNAVAILABLE" },
} as const;

export type ErrorStatus = keyof typeof KINDS;

const BYTES_PER_TOKEN = 4;

/** An error of the gateway's own, in the shape that the provider's clients know how to show. */
export function providerError(
  provider: Provider,
  status: ErrorStatus,
  message: string,
  code: string | null = null,
): Response {
  const type = KINDS[status][provider];
  const bodies = {
    anthropic: { type: "error", error: { type, message } },
    openai: { error: { message, type, param: null, code } },
    gemini: { error: { code: status, message, status: type } },
  };
  return new Response(JSON.stringify(bodies[provider]), { status, headers: { "content-type": "application/json" } });
}

/** Harnesses know an overflow by its opening words, and some read the two figures to decide how much to drop. */
export function overflowError({ provider, format }: Route, bytes: number, maxBodyBytes: number): Response {
  const limit = Math.floor(maxBodyBytes / BYTES_PER_TOKEN);
  const size = Math.ceil(bytes / BYTES_PER_TOKEN);
  const openings = {
    anthropic: `prompt is too long: ${size} tokens > ${limit} maximum.`,
    openai:
      format === "openai-chat"
        ? `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${size} tokens.`
        : "Your input exceeds the context window of this model.",
    gemini: `The input token count (${size}) exceeds the maximum number of tokens allowed (${limit}).`,
  };
  const cause = `The context-ledger gateway takes at most ${maxBodyBytes} bytes, and counts ${BYTES_PER_TOKEN} as a token.`;
  return providerError(provider, 400, `${openings[provider]} ${cause}`, "context_length_exceeded");
}
