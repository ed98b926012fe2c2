import { HARNESSES } from "../../harnesses/registry.ts";
import { type LedgerEvent, textOf } from "../event.ts";
import { keepsAll, PREVIEW } from "../output/cuts.ts";
import type { OutputReport } from "../output/report.ts";
import { isGitRefusal } from "../output/tools/git.ts";
import { type CheckCategory, endsInCheck, isSamePipe, looksAround, type ShellEffect } from "../shell/effect.ts";
import type { Words } from "../shell/words.ts";
import { type Action, afterLastCheck, bodyText, lacksOutput, outputText } from "../tools/action.ts";
import { echoedExit } from "./echoed-exit.ts";

const ENDING_TESTS = HARNESSES.flatMap(({ lacksEnding }) => lacksEnding ?? []);

export type Verdict = "passed" | "failed" | undefined;

/** An `OutputReport` whose lines are events. */
export interface Findings {
  readonly verdict: OutputReport["verdict"];
  readonly summary: readonly LedgerEvent[];
  readonly failures: readonly (readonly LedgerEvent[])[];
  readonly testimony: OutputReport["testimony"];
}

const NONE = /\b0\b|\bno tests?\b/i;
const COUNTS_PASSES = /\b\d+ (?:tests? )?(?:pass|examples|tests|runs|specs)|\b(?:pass(?:ed)?|Tests run):? +\d/i;
/** A word for failure that no count of zero takes back. */
const TROUBLE =
  /(?<!\b(?:0|no|without) )\b(?:fail(?:ed|ures?|ing|s)?|errors?|fatal|panic|abort(?:ed)?|crash(?:ed)?|denied|refused|mismatch|broken|cannot|could not|did not|unable to|not ok|timed out|exit (?:code|status) [1-9])\b(?![:=]? *0\b|[-_./]\w)|[✗✘❌]|失[败敗]|エラー|fehlgeschlagen|Fehler|échec|échoué|erreur|falló|ошибк/i;
const CRASH = /Traceback|Exception|Assertion|Segmentation fault|Killed|panic|^[ \t]{1,8}at /m;
const CLOSING_CHARACTERS = 300;
/** The command itself is wrong here, whatever the state of the code. */
const MISUSE =
  /command (?:"[^"\n]{1,80}" )?not found|: \S+: not found$|\bcd:.{0,200}no such|file or directory not found|E902 No such file|unknown (?:option|flag|command|argument)|unrecognized (?:option|argument|subcommand)|invalid option|missing script|no rule to make target|operation not permitted|SandboxDenied|is not recognized as|^blocked\b|^PreToolUse:\w+ hook /im;
/** As the whole output, since Go tests the other packages all the same. */
const NO_SUCH_PACKAGE = /^(?:# \S+\s+stat \S+: directory not found\s+)+(?:FAIL\s+\S+ \[setup failed\]\s+)*FAIL\s*$/;
/** zsh goes on with the rest of the line, so this counts only where nothing else was printed. */
const UNMATCHED_GLOB = /^\S+: no matches found: |^$/;
/** A runner exits non-zero where it selected no test, and `gh pr checks` while it waits. */
const HAS_NO_RESULT = /^no (?:required )?checks reported|^=* ?(?:no tests ran|\d+ deselected) in /m;
const WAITS = /\tpending\t/;
const LONGEST_REFUSAL = 2000;

export function countsPasses(line: string): boolean {
  return COUNTS_PASSES.test(line);
}

/** Whether the command failed before it could test anything. */
export function isMisused(action: Action, { verdict, summary }: Findings): boolean {
  if (action.outcome !== "failed" && verdict !== "failed" && echoedExit(action) !== "failed") return false;
  const text = outputText(action);
  const opening = text.length <= LONGEST_REFUSAL ? text : (text.split("\n", 1)[0] ?? "").slice(0, LONGEST_REFUSAL);
  if (opening === text && text !== "" && text.split("\n").every((line) => UNMATCHED_GLOB.test(line))) return true;
  if (opening === text && NO_SUCH_PACKAGE.test(text)) return true;
  return MISUSE.test(opening) && !summary.some((line) => /\b[1-9]\d* (?:fail|pass)/.test(textOf(line)));
}

/** Whether the line's exit code says nothing of a command: a pipe, `&`, `;` or `||` stands between. */
function hidesExitCode(effects: readonly ShellEffect[], from: number): boolean {
  const isPiped = (effect: ShellEffect): boolean =>
    effect.type === "check"
      ? effect.piped
      : !!effect.filters?.length && effect.type !== "inspect" && effect.type !== "read";
  const first = effects[from];
  const follows = (effect: ShellEffect): boolean =>
    first !== undefined && !isSamePipe(first, effect) && effect.joiner !== "&&";
  return effects.slice(from).some((effect) => isPiped(effect) || effect.inBackground || follows(effect));
}

function printedNothing(action: Action): boolean {
  return !lacksOutput(action) && action.outputs.every(({ body }) => body.start === body.end);
}

/** Whether the part of the result that would tell of a failure is missing. */
export function endsUnseen({ outputs, exitCode }: Action): boolean {
  const result = outputs.at(-1)?.text ?? "";
  return exitCode === undefined && ENDING_TESTS.some((lacksEnding) => lacksEnding(result));
}

function endsInTrouble({ outputs }: Action): boolean {
  const closing = outputs.map((output) => bodyText(output).slice(-CLOSING_CHARACTERS)).join("\n");
  return closing
    .split("\n")
    .slice(-3)
    .some((line) => !/^\W*(?:ok|pass(?:ed)?)\b|^\s*[✓✔√]/i.test(line) && TROUBLE.test(line));
}

/** Whether the only errors are those that a script may log and go on from. */
function wentOn(action: Action, { testimony }: Findings): boolean {
  return testimony.length === 0 && !endsInTrouble(action) && !CRASH.test(outputText(action));
}

/** Whether the exit code is known, and vouches for the line from its first command that does something. */
export function succeeded(action: Action): boolean {
  const { outcome, role, effects, reportsExit } = action;
  if (outcome !== "ok" || role !== "run") return outcome === "ok";
  const first = effects.findIndex(
    ({ type }) => type !== "cd" && type !== "inspect" && type !== "read" && type !== "write",
  );
  return !hidesExitCode(effects, Math.max(first, 0)) && reportsExit && !endsUnseen(action);
}

/** The kinds of check in a failed line that its output doesn't clear. Never none. */
export function suspectedChecks({ effects, checks }: Action, { testimony }: Findings): CheckCategory[] {
  const all = checks.map(({ category }) => category);
  const said = (verdict: Verdict): unknown[] =>
    testimony.filter((each) => each.verdict === verdict).map(({ category }) => category);
  const [failed, passed] = [said("failed"), said("passed")];
  const blamed = all.filter((category) => failed.includes(category));
  // A chain of `&&` stops at its first failure. Otherwise a line of no known kind may tell of a second.
  const first = effects.findIndex(({ type }) => type === "check");
  const isAllTold = !hidesExitCode(effects, first) || failed.every((kind) => blamed.some((each) => each === kind));
  if (blamed.length > 0 && isAllTold) return blamed;
  const isCleared = (kind: CheckCategory): boolean =>
    passed.includes(kind) && !failed.includes(kind) && all.indexOf(kind) === all.lastIndexOf(kind);
  return all.every(isCleared) ? all : all.filter((kind) => !isCleared(kind));
}

/** Whether each check of a line printed a pass and none a failure, so that a failure is another command's. */
export function checksPassed({ checks }: Action, { testimony }: Findings): boolean {
  const says = (kind: CheckCategory, said: Verdict): boolean =>
    testimony.some(({ category, verdict }) => category === kind && verdict === said);
  return checks.every(({ category }) => says(category, "passed") && !says(category, "failed"));
}

/** Whether the failure in a line's output may be that of a command after its checks. */
function mayBeLaterFailure(action: Action, findings: Findings): boolean {
  const { checks } = action;
  const later = afterLastCheck(action);
  const callsGit = later.some(({ type }) => type === "git");
  const callsProgram = later.some(({ type }) => type === "other" || type === "outside");
  if (!callsGit && !callsProgram) return false;
  if (checksPassed(action, findings)) return true;
  const { failures, summary, testimony } = findings;
  const complaints = [...failures.flatMap((lines) => lines.slice(0, 1)), ...summary];
  if (callsGit && complaints.every((line) => isGitRefusal(textOf(line)))) return true;
  if (!callsProgram) return false;
  // Any program can print an error. A compiler's is the checks', unless they have printed a pass too.
  const onlyCompile = checks.every(({ category }) => category === "build" || category === "types");
  const hasPass = testimony.some(({ verdict }) => verdict === "passed");
  return !testimony.some(
    ({ category, verdict }) => verdict === "failed" && (category ? category !== "test" || !onlyCompile : !hasPass),
  );
}

/** Whether a line ran one check before and after a change, as to prove a fix, and only one of the runs failed. */
function mayBeOtherRunsFailure({ effects, checks }: Action, { testimony }: Findings): boolean {
  const last = checks.at(-1);
  const first = checks.find(({ key }) => key === last?.key);
  if (!first || !last || first === last) return false;
  const between = effects.slice(effects.indexOf(first), effects.indexOf(last));
  const isChanged = between.some((effect) => effect.span !== first.span && !looksAround(effect));
  return isChanged && testimony.some(({ verdict }) => verdict === "passed");
}

/** A test that is named as failing has failed, though the user stopped the run, as they must in watch mode. */
export function namesFailedTest({ failures, testimony }: Findings): boolean {
  return failures.length > 0 && testimony.some(({ category, verdict }) => category === "test" && verdict === "failed");
}

/** A filter, or the harness, may have let through only the lines that passed. */
function isSifted(action: Action): boolean {
  const output = outputText(action);
  function sifts(filter: Words): boolean {
    const [program = "", ...rest] = filter;
    if (program === "head") return !keepsAll(filter, output);
    return /^(?:e?grep|rg)$/.test(program) && !/fail|error|(?:^| )-\w*v/i.test(rest.join(" "));
  }
  return PREVIEW.test(output) || action.checks.some(({ filters = [] }) => filters.some(sifts));
}

/** Where `head` or `tail` let nothing through, nothing was printed. */
export function mayHideLines(action: Action): boolean {
  const isSilent = printedNothing(action);
  const onlyCuts = ([program]: Words): boolean => program === "head" || program === "tail";
  return action.checks.some(({ piped, filters = [] }) => piped && !(isSilent && filters.every(onlyCuts)));
}

/** Absent where neither the output nor the exit code tells. */
export function verdictOf(action: Action, findings: Findings): Verdict {
  const { verdict, summary, failures } = findings;
  const { effects, outputs, outcome } = action;
  const last = effects.at(-1);
  // A watch prints its rows again and again, and has passed only if none was left waiting.
  const hasNoResult = (text: string): boolean => HAS_NO_RESULT.test(text) || (verdict !== "passed" && WAITS.test(text));
  const ranNothing = failures.length === 0 && summary.every((line) => hasNoResult(textOf(line)));
  if ((verdict !== "failed" || ranNothing) && outputs.some(({ text }) => hasNoResult(text))) return undefined;
  const echoed = echoedExit(action);
  if (echoed === "failed") return echoed;
  if (verdict === "failed" && mayBeLaterFailure(action, findings)) return undefined;
  if (outcome === "failed") {
    // The exit code is that of the last command, or of any that `&&` put before it.
    if (endsInCheck(effects) && !action.checks.at(-1)?.piped) return "failed";
    return verdict === "passed" && failures.length > 0 ? undefined : verdict;
  }
  if (verdict === "failed" && mayBeOtherRunsFailure(action, findings)) return undefined;
  if (endsUnseen(action)) return verdict === "failed" ? verdict : undefined;
  const first = effects.findIndex(({ type }) => type === "check");
  const endsLine = !hidesExitCode(effects, first) && !action.checks.some(({ isConditional }) => isConditional);
  const isVouched = echoed === "ok" || (action.reportsExit && endsLine);
  if (verdict === "failed") return isVouched && wentOn(action, findings) ? undefined : verdict;
  if (verdict === "passed") {
    const isCounted = summary.some((line) => countsPasses(textOf(line)));
    return isVouched || ((isCounted || !isSifted(action)) && !endsInTrouble(action)) ? verdict : undefined;
  }
  // A runner that counted its tests and gave no verdict ran none.
  if (last?.type === "check" && last.category === "test" && summary.some((line) => NONE.test(textOf(line))))
    return undefined;
  // A compiler or a linter passes in silence, but a silent test run only had its output sent elsewhere.
  const isSilent = endsLine && printedNothing(action) && !action.checks.some(({ category }) => category === "test");
  return isSilent || (isVouched && !endsInTrouble(action)) ? "passed" : undefined;
}
