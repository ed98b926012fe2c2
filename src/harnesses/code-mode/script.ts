import type { Span } from "../../span.ts";
import type { CallPart, Part } from "../../transcript/transcript.ts";
import { Literals } from "./literals.ts";
import { type Printing, Prints } from "./printing.ts";

// In code mode, Codex's models call every tool from JavaScript: `text(await tools.exec_command({ cmd: "ls" }))`.

export interface ScriptCall extends Span, Pick<CallPart, "name" | "input"> {
  readonly printing?: Printing | undefined;
}

export interface Script {
  /** In order, up to the first whose arguments are computed, or that may run more or less than once. */
  readonly calls: readonly ScriptCall[];
  /** Whether those are all. */
  readonly isWhole: boolean;
  /** Whether a call may have run beside one that came before it. */
  readonly isConcurrent: boolean;
}

const LONGEST_SCRIPT = 2 ** 20;
const MOST_TOKENS = 8192;
const MOST_CALLS = 32;
const USES_HOST = /\btools[.[]|= ?tools\b|\btext\(/;
/** A call later in the same statement may not run. */
const CONDITIONS = new Set("if else while do switch try catch finally function class ? ?? && ||".split(" "));
const KEYWORD = /^\w/;
/** A call later in the same statement may run any number of times. */
const LOOPS = new Set(["for", "=>"]);
/** Put into a command, its value would stand without the name that gets it masked. */
const SECRET_NAME = /key|token|secret|pass|auth|cred/i;
const DECLARES = new Set(["const", "let", "var"]);
const LEAVES = new Set(["exit", "throw", "return"]);
const OPENS = /^[([{]$|^`.*\$\{$/s;
const CLOSES = /^[)\]}]$|^\}.*`$/s;
const UNREAD: Script = { calls: [], isWhole: false, isConcurrent: false };

/** Each of a script's calls asks again, and its source may be long. */
const usesHost = new WeakMap<Part, boolean>();

/** Other harnesses have a shell tool of this name. */
export function isScript(part: Part): part is CallPart & { readonly input: string } {
  if (part.type !== "call" || part.name !== "exec" || typeof part.input !== "string") return false;
  if (!usesHost.has(part)) usesHost.set(part, USES_HOST.test(part.input));
  return usesHost.get(part) === true;
}

function readConstant(literals: Literals): void {
  const { tokens, constants, at } = literals;
  const name = tokens[at]?.value ?? "";
  const value = !SECRET_NAME.test(name) && literals.takes(name, "=") ? literals.value() : undefined;
  const next = tokens[literals.at];
  const isComplete = next?.value === ";" || next?.type === "IdentifierName";
  if (isComplete && (typeof value === "string" || typeof value === "number")) constants.set(name, value);
  else literals.at = at;
}

function readCall(literals: Literals): ScriptCall | undefined {
  const start = literals.tokens[literals.at - 1]?.start ?? 0;
  const name = literals.tokens[literals.at + 1]?.value ?? "";
  if (!literals.takes(".", name, "(")) return undefined;
  const input = literals.tokens[literals.at]?.value === ")" ? {} : literals.value();
  literals.takes(",");
  const end = (literals.tokens[literals.at]?.start ?? 0) + 1;
  return input !== undefined && literals.takes(")") ? { name, input, start, end } : undefined;
}

/** What the statement so far means for a call in it. */
class Flow {
  depth = 0;
  #condition: string | undefined;
  #loops = false;
  #mayHaveLeft = false;

  get isConditional(): boolean {
    return this.#condition !== undefined || this.#mayHaveLeft;
  }

  get runsOnce(): boolean {
    return !this.isConditional && !this.#loops;
  }

  pass(word: string): void {
    this.depth += Number(OPENS.test(word)) - Number(CLOSES.test(word));
    // A block ends a keyword's reach, but in an expression braces are an object's.
    const endsBlock = word === "}" && (this.#condition === undefined || KEYWORD.test(this.#condition));
    const endsStatement = word === ";" || endsBlock;
    if (this.depth === 0 && endsStatement) [this.#condition, this.#loops] = [undefined, false];
    if (CONDITIONS.has(word)) this.#condition ??= word;
    this.#loops ||= LOOPS.has(word);
    this.#mayHaveLeft ||= LEAVES.has(word);
  }
}

export function readScript(source: string): Script {
  if (source.length > LONGEST_SCRIPT) return UNREAD;
  const literals = new Literals(source, MOST_TOKENS);
  const words = literals.tokens.map(({ value }) => value);
  const [calls, places, isConditional]: [ScriptCall[], Span[], boolean[]] = [[], [], []];
  const flow = new Flow();
  let isWhole = words.length <= MOST_TOKENS;
  while (literals.at < words.length) {
    const at = literals.at++;
    const word = words[at] as string;
    isConditional[at] = flow.isConditional;
    if (DECLARES.has(word)) literals.constants.delete(words[at + 1] ?? "");
    if (word === "const" && flow.depth === 0) readConstant(literals);
    if (word === "tools" && words[at - 1] !== ".") {
      const call = flow.runsOnce && calls.length < MOST_CALLS ? readCall(literals) : undefined;
      isWhole &&= call !== undefined;
      if (!call) break;
      calls.push(call);
      places.push({ start: at, end: literals.at });
    }
    flow.pass(word);
  }
  const prints = new Prints(words, isConditional);
  return {
    calls: calls.map((call, at) => ({ printing: prints.of(places[at] as Span, places.slice(0, at)), ...call })),
    isWhole,
    isConcurrent: words.includes("Promise"),
  };
}
