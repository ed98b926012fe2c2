import { asRecord, parseJson } from "../../transcript/json.ts";
import { isErrorReply } from "../output/http-reply.ts";
import { ADDRESS_LINE } from "../output/receipts.ts";
import { GitOutput } from "../repository/git-output.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { readForge } from "../shell/outside.ts";
import { type Action, bodyText, isCheck, outputText } from "../tools/action.ts";
import { firstString, shortName } from "../tools/table.ts";
import { type Certainty, certaintyOf } from "./failed-lines.ts";
import type { OutputEvents } from "./output-events.ts";
import { checksPassed, type Findings, succeeded } from "./verdict.ts";

/** Something done beyond the repository, which must not be done twice. */
export interface OutsideEffect {
  readonly action: Action;
  readonly label: string;
  /** Its title, or failing that the command. */
  readonly subject: string;
  /** The id or address that came back. */
  readonly reference: string | undefined;
  /** The pull request or issue that a command names. */
  readonly number?: number | undefined;
  /** Short settings, such as a ticket's project. */
  readonly details: readonly string[];
}

type Outside = Extract<ShellEffect, { type: "outside" }>;

const ADDRESS = /https?:\/\/[^\s"'<>)\\]{1,200}/;
const ADDRESS_LINES = new RegExp(ADDRESS_LINE, "gm");
/** Where the exit code is hidden, an error in words that no table knows. */
const COMPLAINS = /^(?:\w+ )?(?:error[: ]|could not |HTTP [45]\d\d\b)/im;
const STILL_OPEN = /(?:^|^state:\t|"state": ?")OPEN\b/m;
const LONGEST_DETAIL = 40;

function toolEffect(action: Action, output: string): OutsideEffect {
  const reply = asRecord(output.startsWith("{") ? parseJson(output) : undefined);
  const details = Object.entries(action.input)
    .filter(([, value]) => typeof value === "string" && value.length <= LONGEST_DETAIL && value !== action.target)
    .map(([key, value]) => `${key}: ${value}`);
  const reference =
    firstString(reply, ["identifier", "key", "html_url", "url"]) ?? output.slice(0, 2000).match(ADDRESS)?.[0];
  const subject = firstString(reply, ["title"]) ?? action.target;
  return { action, label: shortName(action.tool), subject, reference, details };
}

function subjectOf({ words, label }: Outside): string | undefined {
  const after = (flag: string): string | undefined =>
    words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;
  const body = after("--body") ?? words.find((word) => word.startsWith("body="))?.slice("body=".length);
  // Of what has a title, the body's first line would pass for one.
  const subject = after("--title") ?? (/^(?:PR|issue) (?!reviewed)/.test(label) ? undefined : body);
  return subject?.startsWith("$") ? undefined : subject?.trim().split("\n", 1)[0];
}

/** Taken out of its command, a secret would no longer be known for one. */
function unlessSecret(words: string | undefined, { call: { origin } }: Action): string | undefined {
  const isSecret = words && origin.secrets.some(({ start, end }) => origin.text.slice(start, end).startsWith(words));
  return isSecret ? undefined : words;
}

/** Whether a failure that the line printed speaks against one of its effects. That of a check may be its own. */
function isHitBy(failure: Findings, action: Action, effect: ShellEffect): boolean {
  if (!isCheck(action)) return true;
  const chain = action.effects.slice(0, action.effects.indexOf(effect) + 1);
  const at = chain.findLastIndex(({ type }) => type === "check");
  const check = chain[at];
  if (check?.type !== "check" || check !== action.checks.at(-1)) return false;
  const isGuarded =
    action.checks.length === 1 && !check.piped && chain.slice(at + 1).every(({ joiner }) => joiner === "&&");
  return isGuarded || checksPassed(action, failure);
}

function isOnForge({ label }: Outside): boolean {
  return /^(?:PR|issue) /.test(label);
}

/** Behind `||`, a second try at the same deed runs only if the first has failed. */
function retries(effect: Outside, last: Outside | undefined): boolean {
  if (effect.joiner !== "||" || last?.label !== effect.label) return false;
  if (!isOnForge(effect)) return last.words.join(" ") === effect.words.join(" ");
  return subjectOf(last) === subjectOf(effect) && readForge(last.words).target === readForge(effect.words).target;
}

function shellEffects(action: Action, output: string, outputs: OutputEvents): OutsideEffect[] {
  const report = new GitOutput(output);
  // Behind a pipe, or in a format without exit codes, only the output shows a failure.
  const findings = succeeded(action) ? undefined : outputs.findings(action);
  const addresses = output.match(ADDRESS_LINES)?.length ?? 0;
  const views = action.effects.map(({ words }) => readForge(words)).filter((forge) => forge.action === "view");
  const judge = (effect: Outside): Certainty => {
    const { label, words } = effect;
    const { action: verb, number } = readForge(words);
    // Whatever else went wrong in the line, a merge that was looked up afterwards is certain.
    const isShown = label === "PR merged" && views.length === 1 && views[0]?.number === number;
    if (isShown && report.all("pullRequestState").some(([, state]) => state === "MERGED")) return "done";
    if (label === "PR opened" && report.has("notOpened")) return "not done";
    if (effect.isConditional && words.includes("create") && addresses === 0) return "not done";
    if (/^(?:merge|close|reopen)$/.test(verb ?? "") && report.has("forgeRefusal", "notOpened")) return "not done";
    const isInDoubt = action.outcome !== "ok" || (findings?.verdict === "failed" && isHitBy(findings, action, effect));
    if (!findings || !isInDoubt) return "done";
    return isShown && STILL_OPEN.test(output) ? "not done" : certaintyOf(effect, action, report, findings);
  };
  // With several requests in a line, there is no telling whose error it is.
  const requests = action.effects.filter(({ words }) => words[0] === "curl" || words[1] === "api");
  const rejected = requests.length === 1 && isErrorReply(output) ? requests[0] : undefined;
  const attempts = action.effects.filter((effect) => effect.type === "outside");
  const certainties = new Map(attempts.map((effect) => [effect, judge(effect)]));
  const deeds = attempts
    .filter((effect) => effect !== rejected && certainties.get(effect) !== "not done")
    .filter((effect, at, taken) => !retries(effect, taken[at - 1]));
  const printers = deeds.filter(
    ({ words }) => !/^(?:merge|close|reopen|ready|review)$/.test(readForge(words).action ?? ""),
  );
  const last = action.effects.findLast(({ type }) => type !== "inspect" && type !== "read");
  const complains = findings !== undefined && addresses === 0 && COMPLAINS.test(output.slice(-400));
  const addressesDue = Math.max(1, printers.filter(isOnForge).length);
  return deeds.map((effect) => {
    const { label: done, words, span, isConditional } = effect;
    const subject =
      unlessSecret(subjectOf(effect), action) ??
      action.target
        .slice(span.start, span.end)
        .replace(/\s+/g, " ")
        .replace(/(?<= --body )(?:"\$\(.*\)"|"[^"]{40,}"|'[^']{40,}')/, "…")
        .replace(/ 2>&1$/, "");
    // Output can be full of other addresses. A command prints that of its own work on a line by itself.
    const isOwn = deeds.length === 1 || (printers.length === 1 && printers[0] === effect && words.includes("create"));
    const isInDoubt = certainties.get(effect) === "perhaps";
    const reference = isOwn && !isInDoubt ? output.slice(-400).match(ADDRESS_LINES)?.at(-1) : undefined;
    const isUnsure = isConditional || (effect === last && complains);
    const label = isInDoubt || (isUnsure && addresses < addressesDue) ? `perhaps ${done}` : done;
    return { action, label, subject, reference, number: readForge(words).number, details: [] };
  });
}

function mayHaveActed({ call, outcome, role }: Action): boolean {
  if (call.kind !== "effect") return false;
  return outcome === "ok" || (role === "run" && (outcome === "failed" || outcome === "interrupted"));
}

export function readOutsideEffects(actions: readonly Action[], outputs: OutputEvents): OutsideEffect[] {
  return actions.filter(mayHaveActed).flatMap((action) => {
    const output = action.outputs.at(-1);
    if (!output) return [];
    return action.role === "run"
      ? shellEffects(action, outputText(action), outputs)
      : [toolEffect(action, bodyText(output))];
  });
}
