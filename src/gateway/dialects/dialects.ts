import type { HeaderMap } from "../../http/header-map.ts";
import { isAiSdk, isCodex, isGeminiCli, isOldGeminiSdk } from "../clients.ts";
import type { WireFormat } from "../routes.ts";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { converse } from "./converse.ts";
import type { Dialect } from "./dialect.ts";
import { gemini } from "./gemini.ts";
import { aiSdkGemini, geminiCli, oldGeminiSdk } from "./gemini-clients.ts";
import { ollama } from "./ollama.ts";
import { codex, responses } from "./responses.ts";

export const DIALECTS: Readonly<Record<WireFormat, Dialect>> = {
  anthropic,
  "openai-chat": chat,
  "openai-responses": responses,
  gemini,
  bedrock: converse,
  ollama,
};

function geminiDialectFor(headers: HeaderMap): Dialect {
  if (isGeminiCli(headers)) return geminiCli;
  if (isOldGeminiSdk(headers)) return oldGeminiSdk;
  return isAiSdk(headers) ? aiSdkGemini : gemini;
}

/** The one to answer a client in. */
export function dialectFor(format: WireFormat, headers: HeaderMap): Dialect {
  if (format === "gemini") return geminiDialectFor(headers);
  return format === "openai-responses" && isCodex(headers) ? codex : DIALECTS[format];
}
