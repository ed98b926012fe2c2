import type { Span } from "../../span.ts";
import type { CallPart, Part } from "../../transcript/transcript.ts";
import { Literals } from "./literals.ts";

// In code mode, Codex's models call every tool from JavaScript: `text(await tools.exec_command({ cmd: "ls" }))`.

export interface ScriptCall extends Span, Pick<CallPart, "name" | "input"> {}

export interface Script {
  /** In order, up to the first whose arguments are computed, or that may run more or less than once. */
  readonly calls: readonly ScriptCall[];
  /** Whether those are all. */
  readonly isWhole: boolean;
  /** Whether it takes the output of commands by itself, and uncut. */
  readonly printsOutput: boolean;
  /** Whether a call may have run beside one that came before it. */
  readonly isConcurrent: boolean;
}

const LONGEST_SCRIPT = 2 ** 20;
const MOST_TOKENS = 8192;
const MOST_CALLS = 32;
const USES_HOST = /\btools[.[]|\btext\(/;
/** A call later in the same statement may run any number of times. */
const BRANCHES = new Set("if else for while do switch try catch finally function class => ? ?? && ||".split(" "));
const LEAVES = new Set(["exit", "throw", "return"]);
const OPENS = /^[([{]$|^`.*\$\{$/s;
const CLOSES = /^[)\]}]$|^\}.*`$/s;
const UNREAD: Script = { calls: [], isWhole: false, printsOutput: false, isConcurrent: false };

/** Other harnesses have a shell tool of this name. */
export function isScript(part: Part): part is CallPart & { readonly input: string } {
  return part.type === "call" && part.name === "exec" && typeof part.input === "string" && USES_HOST.test(part.input);
}

function readConstant(literals: Literals): void {
  const { tokens, constants, at } = literals;
  const name = tokens[at]?.value ?? "";
  const value = literals.takes(name, "=") ? literals.value() : undefined;
  const next = tokens[literals.at];
  const isComplete = next?.value === ";" || next?.type === "IdentifierName";
  if (isComplete && (typeof value === "string" || typeof value === "number")) constants.set(name, value);
  else literals.at = at;
}

function readCall(literals: Literals, start: number): ScriptCall | undefined {
  const name = literals.tokens[literals.at + 1]?.value ?? "";
  if (!literals.takes(".", name, "(")) return undefined;
  const input = literals.tokens[literals.at]?.value === ")" ? {} : literals.value();
  literals.takes(",");
  const end = (literals.tokens[literals.at]?.start ?? 0) + 1;
  return input !== undefined && literals.takes(")") ? { name, input, start, end } : undefined;
}

export function readScript(source: string): Script {
  if (source.length > LONGEST_SCRIPT) return UNREAD;
  const literals = new Literals(source, MOST_TOKENS);
  const { tokens } = literals;
  const calls: ScriptCall[] = [];
  let [depth, branches, mayHaveLeft, isWhole] = [0, false, false, tokens.length <= MOST_TOKENS];
  for (let token = tokens[literals.at++]; token; token = tokens[literals.at++]) {
    const { value, start } = token;
    if (value === "const" && depth === 0) readConstant(literals);
    if (value === "tools" && tokens[literals.at - 2]?.value !== ".") {
      const call = branches || mayHaveLeft || calls.length === MOST_CALLS ? undefined : readCall(literals, start);
      isWhole &&= call !== undefined;
      if (!call) break;
      calls.push(call);
    }
    depth += Number(OPENS.test(value)) - Number(CLOSES.test(value));
    branches = BRANCHES.has(value) || (branches && !(depth === 0 && (value === ";" || value === "}")));
    mayHaveLeft ||= LEAVES.has(value);
  }
  const followers = tokens.flatMap(({ value }, at) =>
    value === "output" && tokens[at - 1]?.value === "." ? (tokens[at + 1]?.value ?? "") : [],
  );
  return {
    calls,
    isWhole,
    printsOutput: followers.length > 0 && followers.every((next) => next !== "." && next !== "["),
    isConcurrent: tokens.some(({ value }) => value === "Promise"),
  };
}
