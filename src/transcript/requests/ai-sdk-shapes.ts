import { asArray, asRecord, type JsonRecord } from "../json.ts";

// The AI SDK's OpenAI provider knows the result of a built-in tool by its JSON. It would send text as a function's
// output, which answers no call.

const PRINTING_TOOL = /^(?:local_shell|apply_patch)$/;

export interface FixedShape {
  /** Gives the result's value with another text in it. A shape with no place for text has none. */
  readonly refill?: (text: string) => JsonRecord;
}

export function builtInShapeOf({ toolName, output }: JsonRecord): FixedShape | undefined {
  const { type, value } = asRecord(output);
  const held = type === "json" ? asRecord(value).output : undefined;
  if (typeof held === "string" && typeof toolName === "string" && PRINTING_TOOL.test(toolName))
    return { refill: (text) => ({ ...asRecord(value), output: text }) };

  const outcomes = asArray(held).map((run) => asRecord(asRecord(run).outcome));
  if (outcomes.length > 0 && outcomes.every(({ type }) => type === "exit" || type === "timeout")) {
    const outcome = outcomes.find(({ exitCode }) => exitCode !== 0) ?? outcomes[0];
    return { refill: (text) => ({ output: [{ stdout: text, stderr: "", outcome }] }) };
  }
  return asRecord(held).type === "computer_screenshot" ? {} : undefined;
}
