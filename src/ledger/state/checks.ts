import type { Span } from "../../span.ts";
import { textOf } from "../event.ts";
import type { CheckCategory, ShellEffect } from "../shell/effect.ts";
import { contains } from "../shell/paths.ts";
import { type Action, tookEffect } from "../tools/action.ts";
import { holdsProse, isScratch } from "./file-kinds.ts";
import type { Findings, OutputEvents } from "./output-events.ts";

/** Older distinct commands than these are one-off variants that nobody will run again. */
const MOST_CHECKS = 16;
const NAME_FILTER = /^(?:-run|-k|-t|--grep|--filter|--tests|-Dtest|--testNamePattern)(?:=|$)/;
const SWAPPING_VERBS = new Set("checkout switch restore stash pull merge rebase cherry-pick revert apply".split(" "));
const KEEPS_FILES = new Set(["-b", "-c", "--staged", "drop", "clear"]);
const NONE = /\b0\b|\bno tests?\b/i;
const MERGED_STREAMS = " 2>&1";

/** The latest run of a test, lint or build command. */
export interface Check {
  readonly action: Action;
  /** The checking part of the command line. */
  readonly command: Span;
  readonly categories: readonly CheckCategory[];
  /** Absent where neither the output nor the exit code tells. */
  readonly verdict: "passed" | "failed" | undefined;
  readonly findings: Findings;
  readonly editsSince: number;
  readonly onlyDocsSince: boolean;
  /** How often its most-run check was run. A command that is run again and again is the project's own. */
  readonly runs: number;
  /** It failed, but a command that covers it has passed since, so the failure may be gone. */
  readonly overtaken: boolean;
}

export function stillFails({ verdict, overtaken }: Check): boolean {
  return verdict === "failed" && !overtaken;
}

/** `gh pr checks` exits non-zero while it waits. */
function isStillPending({ outputs }: Action, { failures }: Findings): boolean {
  return failures.length === 0 && outputs.some(({ origin }) => origin.text.includes("\tpending\t"));
}

export function verdictOf(action: Action, findings: Findings): Check["verdict"] {
  // The exit code is that of the last command, and a pipe hides it.
  const last = action.effects.at(-1);
  if (action.outcome === "failed")
    return last?.type === "check" && !last.piped && !isStillPending(action, findings) ? "failed" : findings.verdict;
  if (findings.verdict !== undefined) return findings.verdict;
  // A runner that counted its tests and gave no verdict ran none.
  if (last?.type === "check" && last.category === "test" && findings.summary.some((line) => NONE.test(textOf(line))))
    return undefined;
  const first = action.effects.findIndex(({ type }) => type === "check");
  const hidden = action.effects
    .slice(first)
    .some((effect, at) => (effect.type === "check" && effect.piped) || (at > 0 && effect.joiner !== "&&"));
  return hidden ? undefined : "passed";
}

type CheckEffect = Extract<ShellEffect, { type: "check" }>;

/** The files and folders that a check is limited to. */
function scopeOf({ words }: CheckEffect): string[] {
  const paths = words.slice(1, 40).filter((word) => !word.startsWith("-") && /\/|\.\w{1,4}$|::/.test(word));
  return paths.map((path) => path.replace(/^\.\//, "").replace(/\/?(?:\.\.\.)?$/, ""));
}

/** Whether a passing check ran all that another did, as far as their command lines show. */
function covers(pass: CheckEffect, other: CheckEffect): boolean {
  if (pass.category !== other.category) return false;
  const filter = pass.words.findIndex((word) => NAME_FILTER.test(word));
  if (filter >= 0 && !other.words.includes(pass.words[filter + 1] ?? (pass.words[filter] as string))) return false;
  const wide = scopeOf(pass);
  const narrow = scopeOf(other);
  const isWithin = (path: string): boolean => wide.some((parent) => path.startsWith(parent));
  return wide.length === 0 || (narrow.length === 0 ? wide.includes("") : narrow.every(isWithin));
}

/** Where no directory is known, a command ran in the session's own. */
function ranAbove(wide: string | undefined, narrow: string | undefined): boolean {
  return wide === undefined || (narrow !== undefined && contains(wide, narrow));
}

/** Whether git put other contents into the work tree, which outdates a check as an edit does. */
function swapsFiles(effect: ShellEffect): boolean {
  if (effect.type !== "git") return false;
  if (effect.verb === "reset") return effect.words.includes("--hard");
  return SWAPPING_VERBS.has(effect.verb) && !effect.words.some((word) => KEEPS_FILES.has(word));
}

/** Newest first. A run is superseded once every check in it has been run again. */
export function readChecks(actions: readonly Action[], outputs: OutputEvents): Check[] {
  const checks: Check[] = [];
  const latestRuns = new Map<string, Action>();
  const passedSince: { effect: CheckEffect; directory: string | undefined }[] = [];
  const runs = new Map<string, number>();
  for (const effect of actions.flatMap(({ effects }) => effects)) {
    if (effect.type === "check" && effect.category !== "format") runs.set(effect.key, (runs.get(effect.key) ?? 0) + 1);
  }
  let editsSince = 0;
  let onlyDocsSince = true;

  for (const action of actions.toReversed()) {
    const effects = action.effects.filter((effect) => effect.type === "check");
    const [first] = effects;
    if (first && (action.outcome === "ok" || action.outcome === "failed")) {
      const keys = effects.map(({ key }) => `${action.directory}\n${key}`);
      if (keys.every((key) => latestRuns.has(key))) action.call.supersededBy = latestRuns.get(keys[0] as string)?.call;
      else if (checks.length < MOST_CHECKS * (action.outcome === "failed" ? 2 : 1)) {
        const findings = outputs.findings(action);
        const verdict = verdictOf(action, findings);
        const categories = effects.map(({ category }) => category);
        const overtaken =
          verdict === "failed" &&
          effects.every(
            (effect) =>
              effect.category === "format" ||
              passedSince.some((pass) => ranAbove(pass.directory, action.directory) && covers(pass.effect, effect)),
          );
        const { end } = (effects.at(-1) ?? first).span;
        const command = {
          start: first.span.start,
          end: action.target.endsWith(MERGED_STREAMS, end) ? end - MERGED_STREAMS.length : end,
        };
        checks.push({
          action,
          command,
          categories,
          verdict,
          findings,
          editsSince,
          onlyDocsSince,
          overtaken,
          runs: Math.max(...effects.slice(0, 8).map(({ key }) => runs.get(key) ?? 1)),
        });
        if (verdict === "passed")
          passedSince.push(...effects.slice(0, MOST_CHECKS).map((effect) => ({ effect, directory: action.directory })));
      }
      for (const key of keys) if (!latestRuns.has(key)) latestRuns.set(key, action);
    }
    const written = tookEffect(action) ? action.writes.filter(({ path }) => !isScratch(path)) : [];
    const swapped = action.outcome === "ok" && action.effects.some(swapsFiles);
    if (written.length > 0 || swapped) editsSince++;
    onlyDocsSince &&= !swapped && written.every(({ path }) => holdsProse(path));
  }
  return checks;
}
