import { HARNESSES } from "../../harnesses/registry.ts";
import { matchesOf } from "../../matches.ts";
import type { Origin } from "../origin.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { flagValue, hasFlag, hasLetter, programName } from "../shell/words.ts";
import { type Action, bodyText } from "../tools/action.ts";
import type { Actions } from "../tools/actions.ts";
import { firstString, handleIn } from "../tools/table.ts";

/** Work that was started and not seen to end: a process, a background command or a helper. */
export interface Job {
  /** What reaches it. A command that was put in the background by the shell may have none. */
  readonly handle: string | undefined;
  readonly action: Action;
}

export interface Jobs {
  /** Oldest first. */
  readonly running: readonly Job[];
  /** Whether the work with this handle, which an earlier packet may have listed, was seen to end or is listed anew. */
  isSettled(handle: string): boolean;
}

const ENDINGS = HARNESSES.flatMap(({ jobEndings = [] }) => jobEndings);
const MOST_JOBS = 32;
const BRIEF_CALLS = 10;
/** What follows a command, once its merged streams are taken out: perhaps a pipe, and then a lone `&`. */
const IN_BACKGROUND = /^[ \t]*(?:\|(?!\|)[^\n;&"']*)?&(?!&)/;
const KILLS = /^(?:kill|pkill|killall|wait|fg|taskkill|Stop-Process)$/;

/** The program that would have to stop what this command leaves running, and the name to give it. */
function detached(effect: ShellEffect, action: Action): { stopper: string; handle: string | undefined } | undefined {
  const { words, span } = effect;
  const program = programName(words[0]);
  const detaches = hasLetter(words.slice(0, 12), "d") || hasFlag(words, "--detach");
  if (/^(?:docker|podman)(?:-compose)?$/.test(program) && hasFlag(words.slice(0, 6), "run", "up") && detaches) {
    return { stopper: "docker", handle: flagValue(words, "--name") };
  }
  if (program === "tmux" && /^new/.test(words[1] ?? "") && detaches)
    return { stopper: program, handle: flagValue(words, "-s") };
  if (!IN_BACKGROUND.test(action.target.slice(span.end, span.end + 200).replace(/>&\d|&>/g, ">"))) return undefined;
  if (/^timeout /.test(action.target.slice(span.start, span.end))) return undefined;
  const output = action.outputs.map(bodyText).join("\n").slice(0, 2000);
  const printed = action.target.includes("$!")
    ? /\bpid\D{0,20}(\d{2,7})\b|(?:^|\s)(\d{2,7})$/im
    : /\bpid\W{1,3}(\d{2,7})\b|^\[\d+\] (\d+)$/im;
  const [, labelled, bare] = printed.exec(output) ?? [];
  return { stopper: "kill", handle: labelled ?? bare };
}

function stopperOf({ words }: ShellEffect): string | undefined {
  const program = programName(words[0]);
  if (KILLS.test(program) || (program === "xargs" && words.includes("kill")))
    return hasFlag(words, "-0") ? undefined : "kill";
  if (/^(?:docker|podman)/.test(program)) return hasFlag(words, "stop", "rm", "kill", "down") ? "docker" : undefined;
  return program === "tmux" && /^kill/.test(words[1] ?? "") ? program : undefined;
}

/** A harness tells of an ending in a notice, or in the result of a tool that waits for helpers. */
function endingsIn({ part, message, text }: Origin, action: Action | undefined): RegExpExecArray[] {
  const tells =
    part.type === "text" ? message.role !== "assistant" : part.type === "result" && action?.role === "delegate";
  return tells ? ENDINGS.flatMap((pattern) => matchesOf(pattern, text)) : [];
}

/** Also gives a background command the outcome that a later notice reports. */
export function readJobs(origins: readonly Origin[], actions: Actions): Jobs {
  const jobs = new Map<string | ShellEffect, Job & { stopper?: string }>();
  const known = new Map<string, Action | undefined>();
  function begin(handle: string, action: Action): void {
    jobs.set(handle, { handle, action });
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
        for (const word of effect.words.slice(1, 20)) end(word);
        // One that names nothing known may have stopped any of its kind.
        for (const [key, job] of named.length === 0 ? jobs : []) if (job.stopper === stopper) jobs.delete(key);
      }
      const started = action.outcome === "ok" ? detached(effect, action) : undefined;
      if (started) jobs.set(started.handle ?? effect, { ...started, action });
    }
  }

  for (const origin of origins) {
    const action = actions.byOrigin.get(origin);
    const call = actions.collectors.get(origin) ?? action;
    if (origin.part.type === "result" && action && call) {
      const named = handleIn(call.input);
      const handle = action.outputs.find((output) => output.origin === origin)?.runningAs;
      const resumed = call.role === "delegate" && call.outcome === "ok" ? known.get(named) : undefined;
      const briefs = call.role === "delegate" && firstString(call.input, ["prompt", "message"]) !== undefined;
      if (handle !== undefined && (call.role !== "poll" || jobs.has(handle)))
        begin(handle, (briefs ? undefined : jobs.get(handle)?.action) ?? action);
      // A message to a helper at work adds to its job. To one that has finished, it is the next job.
      else if (resumed) begin(named, briefs && !jobs.has(named) ? call : resumed);
      else if (
        call.role === "stop"
          ? call.outcome !== "refused"
          : call.role === "poll" && handle === undefined && call.outcome === "ok"
      )
        end(named);
      else if (call.role === "run") noteCommand(call);
    }
    for (const { groups = {} } of endingsIn(origin, action)) end(groups.handle ?? "", groups.status);
  }
  const running = [...jobs.values()].slice(-MOST_JOBS).filter(({ action }) => !isGivenUp(action, actions.all));
  return { running, isSettled: (handle) => known.has(handle) };
}

/** A look or a git command ends in a moment, and nobody waits for a check once another of its kind has answered. */
function isGivenUp(job: Action, actions: readonly Action[]): boolean {
  const later = actions.slice(actions.lastIndexOf(job) + 1);
  const kinds = ({ effects }: Action): string[] =>
    effects.flatMap((effect) => (effect.type === "check" ? [effect.category] : []));
  if (job.role !== "run") return false;
  if (kinds(job).length === 0)
    return (
      later.length > BRIEF_CALLS &&
      job.effects.every(({ type, words }) => type !== "other" && type !== "outside" && !hasFlag(words, "sleep", "-f"))
    );
  const answered = new Set(later.filter(({ outcome }) => outcome === "ok" || outcome === "failed").flatMap(kinds));
  return answered.has(kinds(job).at(-1) as string);
}
