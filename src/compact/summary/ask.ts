import { ContextLedgerError } from "../../errors.ts";
import type { Summarize } from "./options.ts";
import type { CompactionInput } from "./prompt.ts";

export type Answer =
  | { readonly text: string }
  | { readonly fallback: "timeout" | "empty" }
  | { readonly fallback: "error"; readonly error: unknown };

function notText(): ContextLedgerError {
  return new ContextLedgerError("invalid-option", 'Invalid option "summarize": expected it to return a string');
}

/** Never rejects, and never waits past the timeout, even for a function that ignores its signal. */
export async function ask(summarize: Summarize, input: CompactionInput, timeoutMs: number): Promise<Answer> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<Answer>((resolve) => {
    timer = setTimeout(() => {
      resolve({ fallback: "timeout" });
      controller.abort();
    }, timeoutMs);
  });
  async function answer(): Promise<Answer> {
    try {
      const text = await summarize(input.text, { signal: controller.signal, maxTokens: input.maxSummaryTokens });
      if (typeof (text ?? "") !== "string") return { fallback: "error", error: notText() };
      return text?.trim() ? { text } : { fallback: "empty" };
    } catch (error) {
      return { fallback: "error", error };
    }
  }
  try {
    return await Promise.race([timeout, answer()]);
  } finally {
    clearTimeout(timer);
  }
}
