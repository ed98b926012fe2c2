import type { HeaderMap } from "../http/header-map.ts";
import { type Bytes, type HttpResponse, responseWith } from "../http/message.ts";
import { serverSentEvents } from "./answers/frames.ts";
import { responses } from "./dialects/responses.ts";
import type { Provider, Route } from "./routes.ts";

const INVALID = "invalid_request_error";

/** The words of Anthropic, OpenAI, Google and Amazon for an HTTP status. */
const KINDS = {
  400: [INVALID, INVALID, "INVALID_ARGUMENT", "ValidationException"],
  401: ["authentication_error", INVALID, "UNAUTHENTICATED", "AccessDeniedException"],
  404: ["not_found_error", INVALID, "NOT_FOUND", "ResourceNotFoundException"],
  426: [INVALID, INVALID, "INVALID_ARGUMENT", "ValidationException"],
  499: ["api_error", "server_error", "CANCELLED", "InternalServerException"],
  500: ["api_error", "server_error", "INTERNAL", "InternalServerException"],
  502: ["api_error", "server_error", "UNAVAILABLE", "ServiceUnavailableException"],
  503: ["overloaded_error", "server_error", "UNAVAILABLE", "ServiceUnavailableException"],
} as const;

export type ErrorStatus = keyof typeof KINDS;

const BYTES_PER_TOKEN = 4;
const RETRY_AFTER_SECONDS = 2;

/** An error of the gateway's own, in the shape that the provider's clients know how to show. */
export function providerError(
  provider: Provider,
  status: ErrorStatus,
  message: string,
  code: string | null = null,
): HttpResponse {
  const [anthropic, openai, google, amazon] = KINDS[status];
  const bodies = {
    anthropic: { type: "error", error: { type: anthropic, message } },
    openai: { error: { message, type: openai, param: null, code } },
    gemini: { error: { code: status, message, status: google } },
    bedrock: { message },
    ollama: { error: message },
  };
  const headers = {
    "content-type": "application/json",
    ...(provider === "bedrock" && { "x-amzn-errortype": amazon }),
    ...(status === 503 && { "retry-after": String(RETRY_AFTER_SECONDS) }),
  };
  return responseWith(JSON.stringify(bodies[provider]), headers, status);
}

/**
 * Harnesses know an overflow by its opening words, and some read the two figures to decide how much to drop. Codex
 * knows one only inside a stream: then it compacts before its next turn.
 */
export function overflowError(
  { provider, format }: Route,
  headers: HeaderMap,
  bytes: number,
  mostBytes: number,
): HttpResponse {
  const limit = Math.floor(mostBytes / BYTES_PER_TOKEN);
  const size = Math.ceil(bytes / BYTES_PER_TOKEN);
  const usual = `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${size} tokens.`;
  const openings = {
    anthropic: `prompt is too long: ${size} tokens > ${limit} maximum.`,
    "openai-chat": usual,
    "openai-responses": "Your input exceeds the context window of this model.",
    gemini: `The input token count (${size}) exceeds the maximum number of tokens allowed (${limit}).`,
    bedrock: "Input is too long for requested model.",
    ollama: usual,
  };
  const message = `${openings[format]} The context-ledger gateway takes at most ${mostBytes} bytes, and counts ${BYTES_PER_TOKEN} as a token.`;
  const code = "context_length_exceeded";
  if (format !== "openai-responses" || headers.get("accept") !== "text/event-stream")
    return providerError(provider, 400, message, code);
  const event = responses.errorEvent(message, code);
  return responseWith(serverSentEvents.write(event) as Bytes, { "content-type": "text/event-stream" });
}
