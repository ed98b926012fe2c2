import type { CheckCategory } from "../shell/effect.ts";

/**
 * A line is tried only against the rules whose cue it holds, in any case. So most lines meet no rule, and most
 * patterns are never compiled. No cue may begin with another.
 */
export const CUES = [
  ...["fail", "pass", "error", "err!", "err_", "exception", "fatal", "panic", "succe", "warn", "ok"],
  ...["issue", "problem", "offense", "format", "prettier", "checked ", "built in", "finished ", "no test"],
  ...[
    "found",
    "denied",
    "no such",
    "conflict",
    "rejected",
    "timed out",
    "fault",
    "undefined ",
    "assertions",
    "pending",
    "completed with",
    "cycle",
    "coverage",
    "deselected",
    "ignored by",
    "unknown ",
    "go: ",
    "killed",
  ],
  ...[
    "-->",
    ".go:",
    ".py:",
    ".rb:",
    ".kt:",
    ") ",
    "___",
    "#test_",
    "━━",
    "●",
    "×",
    "✕",
    "✖",
    "✗",
    "✘",
    "***",
    "! ",
    "gh: ",
    "graphql: ",
    " 00:",
  ],
] as const;

export type Cue = (typeof CUES)[number];

interface Row {
  /** Begins with the tool that prints the line, which `categoryOf` goes by. */
  readonly name: string;
  readonly cues: readonly Cue[];
  /** Tried on the line without its colours, indentation and prefix. */
  readonly pattern: RegExp;
}

export interface SummaryRule extends Row {
  /** A `totals` line has failed if it counts any failure or error, and has passed otherwise. An `empty` one ran no test. */
  readonly says: "passed" | "failed" | "totals" | "pending" | "empty";
  /** Gives the verdict, but is quoted only for want of a better line. */
  readonly minor?: true;
  /** A run of no tests prints this too. */
  readonly evenIfEmpty?: true;
  /** The line only closes a report. The verdict stands above it, beyond a blank line, and must match this. */
  readonly closes?: RegExp;
}

export interface FailureRule extends Row, FailureContext {
  readonly says: "failure";
}

interface FailureContext {
  /** Each picks the first line that it matches between this failure and the next. */
  readonly details?: readonly RegExp[];
  /** The details may instead have been streamed before the line that names the failure. */
  readonly detailsMayPrecede?: true;
  /** The line is a failure only if the first of its details follows within four lines. */
  readonly needsDetails?: true;
  /** Picks the nearest line above, within the paragraph. */
  readonly heading?: RegExp;
  /** Passing runs log such lines too, so this is a failure only where nothing says otherwise. */
  readonly doubtful?: true;
}

export type Rule = SummaryRule | FailureRule;

const TOOLS: readonly (readonly [CheckCategory, RegExp])[] = [
  [
    "test",
    /^(?:(?:go|cargo|dotnet|gradle|sbt) test|\S*test\w*|surefire|rspec|phpunit|exunit|jest|mocha|tap|bun|deno|playwright)\b/,
  ],
  ["lint", /^(?:golangci-lint|eslint|oxlint|biome|ruff|rubocop)\b/],
  ["types", /^(?:tsc|mypy|pyright|phpstan) /],
];

/** The kind of check that prints a rule's line. A compiler's or a task runner's lines may come from any. */
export function categoryOf({ name }: Rule): CheckCategory | undefined {
  return TOOLS.find(([, pattern]) => pattern.test(name))?.[0];
}

type Cues = Cue | Cue[];

function summaryRow(says: SummaryRule["says"]): (name: string, cues: Cues, pattern: RegExp) => SummaryRule {
  return (name, cues, pattern) => ({ name, cues: [cues].flat(), pattern, says });
}

export const passed = summaryRow("passed");
export const failed = summaryRow("failed");
export const totals = summaryRow("totals");
export const pending = summaryRow("pending");
export const empty = summaryRow("empty");

export function evenIfEmpty(rule: SummaryRule): SummaryRule {
  return { ...rule, evenIfEmpty: true };
}

export function minor(rule: SummaryRule): SummaryRule {
  return { ...rule, minor: true };
}

/** Where a tool reports one failure in two ways, both patterns capture the same `id`, and the two are merged. */
export function failure(name: string, cues: Cues, pattern: RegExp, context: FailureContext = {}): FailureRule {
  return { name, cues: [cues].flat(), pattern, says: "failure", ...context };
}

/** For `details` and `heading`: whichever line is adjacent. */
export const ANY_LINE = /\S/;
