import { generateConversation } from "../../support/conversation.ts";
import type { WireFormat } from "../../support/providers/replies.ts";
import { toRequest } from "../../support/requests.ts";

export const LIMITS = { trigger: 6000, budget: 3000 };

export const PATHS: Record<WireFormat, string> = {
  anthropic: "/v1/messages",
  "openai-chat": "/v1/chat/completions",
  "openai-responses": "/v1/responses",
  gemini: "/v1beta/models/gemini-test:generateContent",
};

export const WIRE_FORMATS = Object.keys(PATHS) as WireFormat[];

export const shortRequest = (format: WireFormat = "anthropic") => toRequest(format, generateConversation({ steps: 3 }));

/** Well over `LIMITS.trigger`. */
export const longRequest = (format: WireFormat = "anthropic") => toRequest(format, generateConversation({ steps: 80 }));

/** A conversation of more than `bytes`, with `last` as the user's newest words. */
export function paddedRequest(format: WireFormat, bytes: number, last = "Carry on.") {
  const call = { id: "call_big", name: "read", input: { path: "big.txt" }, result: "all is well\n".repeat(bytes / 13) };
  return toRequest(format, [
    { role: "user", text: "Read big.txt." },
    { role: "agent", calls: [call] },
    { role: "agent", text: "It is long.", calls: [] },
    { role: "user", text: last },
  ]);
}
