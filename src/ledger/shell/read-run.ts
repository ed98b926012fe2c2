import { suspectsIn } from "./blame.ts";
import { refusalsIn, SHELL_COMPLAINT, TOTAL_FAILURES } from "./complaints.ts";
import { markIdle } from "./control-flow.ts";
import type { ShellEffect } from "./effect.ts";
import { parseScript, type Script } from "./parse.ts";
import { readShell } from "./read-shell.ts";
import { blameRefusals, blameTotalFailure, withoutRefusedWrites } from "./refusals.ts";
import { setOf } from "./words.ts";
import { blameUnexpanded, unexpandedIn } from "./zsh.ts";

/** They fail only with a complaint that opens with their name, or the shell's. */
const PLAIN_WRITERS = setOf("cd mkdir touch rm mv cp sed tee cat echo printf");
const SPEAKERS = /^\w+(?=: )/gm;
const HIDES_ERRORS = /[2&]>>?(?!&1)|> ?\S{1,500} 2>&1/;

/** What a line did, by the complaints in its output. Nothing where there are none that matter. */
export function readRun(
  line: string,
  effects: readonly ShellEffect[],
  output: string,
  hasFailed: boolean,
): readonly ShellEffect[] | undefined {
  const writes = effects.some(({ type }) => type === "write");
  const refusals = writes || (line.includes("cd ") && output.includes("cd:")) ? refusalsIn(output) : [];
  const totalFailures = writes ? TOTAL_FAILURES.filter(([complaint]) => complaint.test(output)) : [];
  const acts = effects.some(({ type }) => type !== "read" && type !== "inspect" && type !== "cd");
  const unexpanded = acts ? unexpandedIn(output, line) : [];
  if (refusals.length + totalFailures.length + unexpanded.length === 0) return undefined;

  function parseAsRun(text: string): Script {
    const script = parseScript(text);
    const suspects = suspectsIn(script);
    const failures = new Map([
      ...blameRefusals(refusals, suspects),
      ...totalFailures.flatMap(([, ...speakers]) => blameTotalFailure(speakers, suspects)),
      ...blameUnexpanded(unexpanded, suspects, text),
    ]);
    markIdle(script, failures, hasFailed || text !== line);
    return script;
  }
  return withoutRefusedWrites(readShell(line, parseAsRun), refusals);
}

/** Whether a line that failed opens with its writes, on no condition, and none of them has complained. */
export function writesFirst(line: string, effects: readonly ShellEffect[], output: string): boolean {
  const count = effects.findLastIndex(({ type }) => type === "write") + 1;
  const [last, next] = [effects[count - 1], effects[count]];
  if (!last || !next || next.span === last.span || next.joiner === "||") return false;
  const opening = effects.slice(0, count);
  const isPlain = ({ type, program, joiner }: ShellEffect): boolean =>
    joiner !== "||" && PLAIN_WRITERS.has(program) && (type === "write" || program === "cd" || program === "mkdir");
  if (!opening.every(isPlain) || HIDES_ERRORS.test(line.slice(0, last.span.end))) return false;
  const speakers = new Set<string>(output.match(SPEAKERS));
  return (
    !SHELL_COMPLAINT.test(output) && !speakers.has("usage") && !opening.some(({ program }) => speakers.has(program))
  );
}
