import type { WireFormat } from "../routes.ts";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { converse } from "./converse.ts";
import type { Dialect } from "./dialect.ts";
import { gemini } from "./gemini.ts";
import { ollama } from "./ollama.ts";
import { responses } from "./responses.ts";

export const DIALECTS: Readonly<Record<WireFormat, Dialect>> = {
  anthropic,
  "openai-chat": chat,
  "openai-responses": responses,
  gemini,
  bedrock: converse,
  ollama,
};
