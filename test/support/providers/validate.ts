import type { RequestFormatName } from "../../../src/transcript/transcript.ts";
import type { Json } from "../requests.ts";
import { checkAiSdk, toAnthropic } from "./ai-sdk.ts";
import { anthropicSignature, checkAnthropic } from "./anthropic.ts";
import { checkConverse, converseToAnthropic } from "./converse.ts";
import { checkGemini } from "./gemini.ts";
import { checkOllamaChat } from "./ollama-chat.ts";
import { checkChat, checkResponses } from "./openai.ts";

/** Mock providers, written from the vendors' documented rules. They share no code with the product. */

const CHECKS = {
  anthropic: checkAnthropic,
  "openai-chat": checkChat,
  "openai-responses": checkResponses,
  "ai-sdk": checkAiSdk,
  gemini: checkGemini,
  bedrock: checkConverse,
  ollama: checkOllamaChat,
};

/** Every reason for which the provider would refuse this request body. */
export function validate(format: RequestFormatName, request: Json): string[] {
  return [...CHECKS[format](request)];
}

/** The signature of thinking made in answer to this request, where the provider binds it. */
export function signatureAfter(format: RequestFormatName, request: Json): string | undefined {
  if (format === "anthropic") return anthropicSignature(request);
  if (format === "bedrock") return anthropicSignature(converseToAnthropic(request));
  return format === "ai-sdk" ? anthropicSignature(toAnthropic(request)) : undefined;
}
