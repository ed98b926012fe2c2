/** An error that the gateway can put right by sending another request. */
export type Refusal =
  | { readonly kind: "thinking" | "tools" }
  /** In the model's tokens, where the server gives them. */
  | { readonly kind: "overflow"; readonly limit?: number; readonly counted?: number };

const STALE_THINKING = /invalid\W+(?:signature|data)\W+in\W+(?:redacted_)?thinking|bound to a different conversation/i;
const NO_TOOLS =
  /(?:not|n't) support (?:tool|function)|tool.call.parser|--jinja|endpoints found that support tool|(?:tool|function)[^.]{0,80}(?:not supported|unsupported|not enabled)|multiple tools are supported only/i;

/** `L` stands for the limit and `N` for what the server counted of the input. The first match holds. */
const OVERFLOWS = [
  // Anthropic, on its own servers and on the clouds
  "prompt is too long: N tokens > L",
  "exceed context limit: N \\+ \\d+ > L",
  // OpenAI, vLLM, OpenRouter and DeepSeek
  "maximum context length is L tokens.{0,80}?(?:\\(|resulted in |request has )N(?: of text| in | input)",
  "maximum context length is L tokens.{0,40}?resulted in N",
  "maximum context length is L",
  "exceed the configured limit of L tokens. Your messages resulted in N",
  "You passed N input tokens.{0,80}?context length is only L",
  "prompt \\(length N\\) is longer than the maximum model length of L",
  // Gemini
  "input token count \\(?N\\)? exceeds the maximum number of tokens allowed \\(?L",
  "input token count is N but model only supports up to L",
  "exceeds the maximum number of tokens allowed \\(?L",
  // llama.cpp
  "exceed_context_size_error.{0,40}?n_prompt_tokens\\W+N.{0,40}?n_ctx\\W+L",
  "request \\(N tokens\\) exceeds the available context size \\(L",
  // LM Studio
  "keep the first N tokens.{0,100}?context length of only L",
  "n_keep: N ?>= n_ctx: L",
  "reached context length of L",
  // Text Generation Inference, Titan on Bedrock, Alibaba
  "`max_new_tokens` must be <= L\\. Given: N",
  "`inputs` must have less than L tokens\\. Given: N",
  "Max input tokens: L, request input token count: N",
  "Range of input length should be \\[1, L",
  // xAI, Mistral, Together and SGLang, Copilot, Moonshot
  "maximum prompt length is L but the request contains N",
  "Prompt contains N tokens.{0,60}?model with L maximum context",
  "input (?:length )?\\(N(?: tokens)?\\).{0,40}?context length \\(L",
  "prompt token count of N exceeds the limit of L",
  "exceeded model token limit: L",
  // Bedrock, OpenAI's Responses, Groq, Ollama and others give no figures.
  "(?:prompt|input)(?: is)? too long|context.(?:length|window).exceed|reduce the length of the messages",
  "context (?:window|length|size) (?:has been|was|is) exceeded|input tokens exceed|too many input tokens",
  // vLLM gives the answer whatever room the prompt leaves, and then refuses that.
  "max_tokens must be at least 1, got -\\d",
  "(?:exceeds?|exceeded|greater than) (?:the )?(?:\\S+ ){0,2}context (?:window|length|size)",
].map((source) => new RegExp(source.replace(/\bL\b/, "(?<limit>\\d+)").replace(/\bN\b/, "(?<counted>\\d+)"), "is"));

/** Reads an error's body or event. A router nests the provider's JSON in its own, so it is read as text. */
export function readRefusal(body: string): Refusal | undefined {
  const text = body.replace(/\\+u003e/g, ">").replace(/(?<=\d),(?=\d{3}\b)/g, "");
  if (STALE_THINKING.test(text)) return { kind: "thinking" };
  for (const pattern of OVERFLOWS) {
    const match = pattern.exec(text);
    if (!match) continue;
    const { limit, counted } = match.groups ?? {};
    return { kind: "overflow", limit: Number(limit) || undefined, counted: Number(counted) || undefined };
  }
  return NO_TOOLS.test(text) ? { kind: "tools" } : undefined;
}
