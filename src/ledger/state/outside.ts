import { asRecord, parseJson } from "../../transcript/json.ts";
import { isErrorReply } from "../output/http-reply.ts";
import { GitOutput } from "../repository/git-output.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { readForge } from "../shell/outside.ts";
import { type Action, bodyText, isCheck, outputText } from "../tools/action.ts";
import { firstString, shortName } from "../tools/table.ts";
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
/** What was just made has a number or an id in its address, unlike a link in some warning. */
const ADDRESS_LINE = /^https?:\/\/(?=\S{0,200}\d)\S{1,200}$/gm;
/** Where the exit code is hidden, an error in words that no table knows. */
const COMPLAINS = /^(?:\w+ )?(?:error[: ]|could not |HTTP [45]\d\d\b)/im;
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
  const addresses = output.match(ADDRESS_LINE)?.length ?? 0;
  const views = action.effects.map(({ words }) => readForge(words)).filter((forge) => forge.action === "view");
  const tookPlace = (effect: Outside): boolean => {
    const { label, words } = effect;
    const { action: verb, number } = readForge(words);
    // Whatever else went wrong in the line, a merge that was looked up afterwards is certain.
    const isShown = label === "PR merged" && views.length === 1 && views[0]?.number === number;
    if (isShown && report.all("pullRequestState").some(([, state]) => state === "MERGED")) return true;
    if (label === "PR opened" && report.has("notOpened")) return false;
    if (effect.isConditional && words.includes("create") && addresses === 0) return false;
    if (/^(?:merge|close|reopen)$/.test(verb ?? "") && report.has("forgeRefusal", "notOpened")) return false;
    return findings?.verdict !== "failed" || !isHitBy(findings, action, effect);
  };
  // With several requests in a line, there is no telling whose error it is.
  const requests = action.effects.filter(({ words }) => words[0] === "curl" || words[1] === "api");
  const rejected = requests.length === 1 && isErrorReply(output) ? requests[0] : undefined;
  const deeds = action.effects
    .filter((effect) => effect.type === "outside")
    .filter((effect) => effect !== rejected && tookPlace(effect))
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
      subjectOf(effect) ??
      action.target
        .slice(span.start, span.end)
        .replace(/\s+/g, " ")
        .replace(/(?<= --body )(?:"\$\(.*\)"|"[^"]{40,}"|'[^']{40,}')/, "…")
        .replace(/ 2>&1$/, "");
    // Output can be full of other addresses. A command prints that of its own work on a line by itself.
    const isOwn = deeds.length === 1 || (printers.length === 1 && printers[0] === effect && words.includes("create"));
    const reference = isOwn ? output.slice(-400).match(ADDRESS_LINE)?.at(-1) : undefined;
    const isUnsure = isConditional || (effect === last && complains);
    const label = isUnsure && addresses < addressesDue ? `perhaps ${done}` : done;
    return { action, label, subject, reference, number: readForge(words).number, details: [] };
  });
}

/** Whether a line made something and printed its address, before a later command failed. */
function createdFirst(action: Action): boolean {
  const { outcome, effects } = action;
  const at = effects.findIndex(({ type }) => type !== "cd" && type !== "git" && type !== "write");
  const made = effects[at];
  if (outcome !== "failed" || made?.type !== "outside" || !made.words.includes("create")) return false;
  const later = effects.slice(at + 1);
  // Looking at an older one would print an address too.
  const isAlone = later.length > 0 && later.every(({ type, words }) => type !== "outside" && !words.includes("view"));
  return isAlone && outputText(action).search(ADDRESS_LINE) >= 0;
}

export function readOutsideEffects(actions: readonly Action[], outputs: OutputEvents): OutsideEffect[] {
  const done = actions.filter(
    (action) => action.call.kind === "effect" && (action.outcome === "ok" || createdFirst(action)),
  );
  return done.flatMap((action) => {
    const output = action.outputs.at(-1);
    if (!output) return [];
    return action.role === "run"
      ? shellEffects(action, bodyText(output), outputs)
      : [toolEffect(action, bodyText(output))];
  });
}
