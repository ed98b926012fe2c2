import { lastRunningIn, reachOfUnreadPolls } from "../../harnesses/code-mode/polls.ts";
import { isScript } from "../../harnesses/code-mode/script.ts";
import { endedProcesses } from "../../harnesses/gemini-cli.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import { matchesOf } from "../../matches.ts";
import type { Span } from "../../span.ts";
import type { Origin } from "../origin.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { flagValue, hasFlag, hasLetter, setOf, type Words } from "../shell/words.ts";
import { type Action, checksIn, outputText } from "../tools/action.ts";
import type { Actions } from "../tools/actions.ts";
import { firstString, handleIn } from "../tools/table.ts";

/** Work that was started and not seen to end: a process, a background command or a helper. */
export interface Job {
  /** What reaches it. A command that was put in the background by the shell may have none. */
  readonly handle: string | undefined;
  readonly action: Action;
  /** The part of the command line that left it running. */
  readonly span?: Span;
}

type OpenJob = Job & { readonly stopper?: string };

export interface Jobs {
  /** Oldest first. */
  readonly running: readonly Job[];
  /** Whether the work with this handle, which an earlier packet may have listed, was seen to end or is listed anew. */
  isSettled(handle: string): boolean;
  /** Whether a `kill` named none of these handles, nor any of its own history's, and so may have ended any process. */
  hasKilledBlindly(handles: readonly string[]): boolean;
  /** The handles of the helpers that have written since they were last given work. */
  readonly heardFrom: ReadonlySet<string>;
}

const ENDINGS = HARNESSES.flatMap(({ jobEndings = [] }) => jobEndings);
const REPORTS = HARNESSES.flatMap(({ jobReports = [] }) => jobReports);
const MOST_JOBS = 32;
/** Each poll and each `kill` looks through those that are open. */
const MOST_FOLLOWED = 256;
const BRIEF_CALLS = 10;
const KILLS = setOf("kill pkill killall wait fg taskkill Stop-Process");
const CONTAINERS = setOf("docker docker-compose podman podman-compose");

const detaches = (words: Words): boolean => hasLetter(words.slice(0, 12), "d") || hasFlag(words, "--detach");

/** The program that would have to stop what this command leaves running, and the name to give it. */
function detached(effect: ShellEffect, action: Action): { stopper: string; handle: string | undefined } | undefined {
  const { program, words, span, inBackground } = effect;
  if (CONTAINERS.has(program) && hasFlag(words.slice(0, 6), "run", "up") && detaches(words)) {
    return { stopper: "docker", handle: flagValue(words, "--name") };
  }
  if (program === "tmux" && /^new/.test(words[1] ?? "") && detaches(words))
    return { stopper: program, handle: flagValue(words, "-s") };
  if (!inBackground || /^timeout /.test(action.target.slice(span.start, span.end))) return undefined;
  const output = outputText(action).slice(0, 2000);
  const printed = action.target.includes("$!")
    ? /\bpid\D{0,20}(\d{2,7})\b|(?:^|\s)(\d{2,7})$/im
    : /\bpid\W{1,3}(\d{2,7})\b|^\[\d+\] (\d+)$/im;
  const [, labelled, bare] = printed.exec(output) ?? [];
  return { stopper: "kill", handle: labelled ?? bare };
}

function stopperOf({ program, words }: ShellEffect): string | undefined {
  if (KILLS.has(program) || (program === "xargs" && words.includes("kill")))
    return hasFlag(words, "-0") ? undefined : "kill";
  if (/^(?:docker|podman)/.test(program)) return hasFlag(words, "stop", "rm", "kill", "down") ? "docker" : undefined;
  return program === "tmux" && /^kill/.test(words[1] ?? "") ? program : undefined;
}

/** Also gives a background command the outcome that a later notice reports. */
export function readJobs(origins: readonly Origin[], actions: Actions): Jobs {
  const jobs = new Map<string | Action, OpenJob>();
  const known = new Map<string, Action | undefined>();
  const heardFrom = new Set<string>();
  const unaimedKills: Words[] = [];
  function follow(job: OpenJob): void {
    jobs.set(job.handle ?? job.action, job);
    const [oldest] = jobs.size > MOST_FOLLOWED ? jobs.keys() : [];
    if (oldest !== undefined) jobs.delete(oldest);
  }
  function begin(handle: string, action: Action): void {
    heardFrom.delete(handle);
    follow({ handle, action });
    known.set(handle, action);
  }
  function end(handle: string, status?: string): void {
    const action = jobs.get(handle)?.action;
    if (action?.outcome === "running" && /^(?:completed|failed)$/.test(status ?? ""))
      action.outcome = status === "failed" ? "failed" : "ok";
    known.set(handle, known.get(handle));
    jobs.delete(handle);
  }
  function noteCommand(action: Action): void {
    for (const effect of action.effects) {
      const stopper = stopperOf(effect);
      if (stopper) {
        const named = effect.words.filter((word) => jobs.has(word));
        if (stopper === "kill" && named.length === 0) unaimedKills.push(effect.words);
        for (const word of effect.words.slice(1, 20)) end(word);
        // One that names nothing known may have stopped any of its kind.
        for (const [key, job] of named.length === 0 ? jobs : []) if (job.stopper === stopper) jobs.delete(key);
      }
      const started = action.outcome === "ok" ? detached(effect, action) : undefined;
      if (!started) continue;
      const isPipedInto = action.target.slice(0, effect.span.start).trimEnd().endsWith("|");
      // The commands of a subshell, and a command and its redirection, are one job.
      follow({ ...started, action, span: isPipedInto ? undefined : effect.span });
    }
  }

  function noteResult(origin: Origin, action: Action): void {
    const output = action.outputs.findLast((each) => each.origin === origin);
    const call = (output && actions.collectors.get(output)) ?? action;
    const { role, outcome, input } = call;
    const named = role === "delegate" || role === "stop" || role === "poll" ? handleIn(input) : "";
    const handle = output?.runningAs;
    const resumed = role === "delegate" && outcome === "ok" ? known.get(named) : undefined;
    const briefs = role === "delegate" && firstString(input, ["prompt", "message"]) !== undefined;
    if (handle !== undefined && (role !== "poll" || jobs.has(handle)))
      begin(handle, (briefs ? undefined : jobs.get(handle)?.action) ?? action);
    // A message to a helper at work adds to its job. To one that has finished or reported, it is the next job.
    else if (resumed) begin(named, briefs && (!jobs.has(named) || heardFrom.has(named)) ? call : resumed);
    else if (role === "stop" ? outcome !== "refused" : role === "poll" && handle === undefined && outcome === "ok")
      end(named);
    else if (role === "run") noteCommand(call);
    else if (role === "script") noteUnreadPolls(call.call.origin, origin);
    else for (const listed of endedProcesses(call.tool, origin.text)) noteExit(listed.handle, listed.exitCode);
  }
  /** They may have seen a command end, and nothing tells which of the printed outputs is its own. */
  function noteUnreadPolls(script: Origin, result: Origin): void {
    const reach = isScript(script.part) && reachOfUnreadPolls(script.part.input, result.text);
    if (!reach) return;
    const polled = new Set(reach.handles);
    const running = [...jobs.values()].slice(-MOST_JOBS).filter(({ action }) => action.outcome === "running");
    // Of several, a stored handle may be any one's.
    for (const { handle, action } of running)
      if (handle && (action.call.origin === script || (reach.isStored && running.length === 1))) polled.add(handle);
    const answering = reach.isOneRound ? [...polled].filter((handle) => jobs.has(handle)) : [];
    const lastRunning = lastRunningIn(result.text, answering);
    for (const handle of polled) {
      const action = jobs.get(handle)?.action;
      const read = action?.outputs.at(-1);
      // A later object than the one that was read shows that it outlasted the polls.
      const at = lastRunning.get(handle);
      if (at !== undefined && (read?.origin !== result || read.body.end < at)) continue;
      if (action?.outcome === "running") action.outcome = "pending";
      end(handle);
    }
  }
  function noteExit(handle: string, exitCode: number | undefined): void {
    const action = jobs.get(handle)?.action;
    if (action?.outcome === "running" && exitCode !== undefined) Object.assign(action, { exitCode, reportsExit: true });
    end(handle, exitCode === undefined ? undefined : exitCode === 0 ? "completed" : "failed");
  }
  function noteEndings(text: string): void {
    for (const pattern of ENDINGS)
      for (const { groups = {} } of matchesOf(pattern, text))
        end(groups.handle ?? "", groups.failure ? "failed" : groups.status);
    for (const pattern of REPORTS)
      for (const { groups = {} } of matchesOf(pattern, text)) heardFrom.add(groups.handle ?? "");
  }

  for (const origin of origins) {
    const { type } = origin.part;
    const action = type === "result" ? actions.byOrigin.get(origin) : undefined;
    if (action) for (const each of actions.shared.get(origin) ?? [action]) noteResult(origin, each);
    // A harness tells of an ending in a notice, or in the result of a tool that waits for helpers.
    if (type === "text" ? origin.message.role !== "assistant" : action?.role === "delegate") noteEndings(origin.text);
  }
  const { all } = actions;
  const running = [...jobs.values()]
    .slice(-MOST_JOBS)
    .filter(
      ({ action }) => action.role !== "run" || !isGivenUp(action.effects, all.slice(all.lastIndexOf(action) + 1)),
    );
  return {
    running,
    heardFrom,
    isSettled: (handle) => known.has(handle),
    hasKilledBlindly: (handles) => unaimedKills.some((words) => !hasFlag(words, ...handles)),
  };
}

/** A look or a git command ends in a moment, and nobody waits for a check once another of its kind has answered. */
export function isGivenUp(effects: readonly ShellEffect[], later: readonly Action[]): boolean {
  const awaited = checksIn(effects).at(-1)?.category;
  if (!awaited)
    return (
      later.length > BRIEF_CALLS &&
      effects.every(({ type, words }) => type !== "other" && type !== "outside" && !hasFlag(words, "sleep", "-f"))
    );
  return later.some(
    ({ outcome, checks }) =>
      (outcome === "ok" || outcome === "failed") && checks.some(({ category }) => category === awaited),
  );
}
