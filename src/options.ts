import * as z from "zod/mini";
import { ContextLedgerError } from "./errors.ts";
import type { FogSink } from "./fog-sink.ts";

/** A js-tiktoken encoding, or a function that counts a text's tokens. */
export type Tokenizer =
  | ((text: string) => number)
  | { encode(text: string, allowedSpecial: string[], disallowedSpecial: string[]): ArrayLike<number> };

function isTokenizer(value: unknown): boolean {
  return typeof value === "function" || typeof (value as { encode?: unknown } | null)?.encode === "function";
}

/** An optional key whose description serves the JSON Schema and the command's help. */
export function option<Schema extends z.core.$ZodType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  const optional = z.optional(schema);
  z.globalRegistry.add(optional, { description });
  return optional;
}

const tokenCount = z.int().check(z.positive());
const A_SIZE = 'expected a whole number of tokens, or a percentage of the window such as "60%"';
const percentage = z
  .templateLiteral([z.number(), "%"])
  .check(z.regex(/^(?:100|[1-9]\d?(?:\.\d+)?|0\.\d*[1-9])%$/, A_SIZE));
const size = z.union([tokenCount, percentage], A_SIZE);
const name = z.string().check(z.minLength(1));

const toolDeclaration = z.strictObject({
  does: z.enum(["read", "search", "edit", "write", "run", "todo", "ask", "plan", "delegate", "outside", "ignore"]),
  argument: option(name, "The argument that holds the path, the command or the list"),
});

export const optionsSchema = z.strictObject({
  budget: option(size, "Most tokens in the packet, or for compact in the whole request after a rewrite"),
  trigger: option(
    z.union([size, z.literal("auto")], `${A_SIZE}, or "auto"`),
    "Move the cut only when the request would pass this many tokens",
  ),
  packetBudget: option(size, "The packet's share of compact's budget"),
  margin: option(z.number().check(z.gte(1), z.lte(4)), "The model's tokens per o200k token, for compact"),
  model: option(name, "The model's name, where the request doesn't give it"),
  window: option(tokenCount, "The model's context window, in its own tokens"),
  note: option(z.boolean(), "With a trigger, ask the agent for a note of its own shortly before the cut moves"),
  policy: option(name, "The name of a registered policy"),
  engine: option(z.enum(["wasm", "js"]), "Which engine runs"),
  pins: option(z.array(name), "Text or pointers that must stay"),
  maskSecrets: option(z.boolean(), "Mask keys, tokens and passwords in the packet, the receipt and recall"),
  logPath: option(name, "The path that the packet gives for the full log"),
  recallTool: option(name, "The name under which the host registered a recall tool"),
  tools: option(z.record(z.string(), toolDeclaration), "What your own tools do, by name"),
  fogLedgerPath: option(name, "Append a row of counts to this file at each compaction"),
  fogSignals: option(z.boolean(), "Add corrections, re-reads and repeats to the fog ledger's rows"),
  fogSink: z.optional(z.custom<FogSink>((value) => typeof value === "function", "expected a function")),
  tokenizer: z.optional(z.custom<Tokenizer>(isTokenizer, "expected a js-tiktoken encoding or a function")),
});

export type Options = z.infer<typeof optionsSchema>;
/** Tokens, or a percentage of the model's window. */
export type Size = z.infer<typeof size>;
export type ToolDeclaration = z.infer<typeof toolDeclaration>;

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.message.startsWith("expected ")) return issue.message;
  switch (issue.code) {
    case "invalid_type":
      return `expected ${issue.expected === "int" ? "a whole number" : issue.expected}`;
    case "invalid_value":
      return `expected one of ${issue.values.map(String).join(", ")}`;
    case "too_small":
      if (issue.origin === "string") return "expected a non-empty string";
      return `expected ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `expected at most ${issue.maximum}`;
    default:
      return issue.message;
  }
}

/** Parses with any object schema, and names the first wrong key or value with what was expected. */
export function parseWith<Schema extends z.ZodMiniObject>(schema: Schema, input: unknown): z.infer<Schema> {
  const result = schema.safeParse(input ?? {});
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  if (issue.code === "unrecognized_keys") {
    const known = issue.path.length === 0 ? `; expected one of ${Object.keys(schema.shape).join(", ")}` : "";
    throw new ContextLedgerError(
      "invalid-option",
      `Unknown option "${[...issue.path, issue.keys[0]].join(".")}"${known}`,
    );
  }
  const subject = issue.path.length === 0 ? "options" : `option "${issue.path.join(".")}"`;
  throw new ContextLedgerError("invalid-option", `Invalid ${subject}: ${expectation(issue)}`);
}

export function parseOptions(input: unknown): Options {
  return parseWith(optionsSchema, input);
}
