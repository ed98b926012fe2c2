import { SHELL_COMPLAINT } from "./complaints.ts";
import type { ShellEffect } from "./effect.ts";
import { setOf } from "./words.ts";

/** They fail only with a complaint that opens with their name, or the shell's. */
const PLAIN_WRITERS = setOf("cd mkdir touch rm mv cp sed tee cat echo printf");
const SPEAKERS = /^\w+(?=: )/gm;
/** Errors are sent away, or a substitution runs a program of its own. */
const MAY_FAIL_UNSEEN = /[2&]>(?!&1)|> ?[^\s>]{1,500} 2>&1|\$\(|`/;
const GLOB = /[*?[]/;

/** Whether a line that failed opens with its writes, on no condition, and none of them has complained. */
export function writesFirst(line: string, effects: readonly ShellEffect[], output: string): boolean {
  const count = effects.findLastIndex(({ type }) => type === "write") + 1;
  const [last, next] = [effects[count - 1], effects[count]];
  if (!last || !next || next.span === last.span || next.joiner === "||") return false;
  const speakers = new Set<string>(output.match(SPEAKERS));
  function hasWorked({ type, program, joiner, span }: ShellEffect): boolean {
    const isPlain = PLAIN_WRITERS.has(program) && (type === "write" || program === "cd" || program === "mkdir");
    return isPlain && joiner !== "||" && line.startsWith(program, span.start) && !speakers.has(program);
  }
  const opening = effects.slice(0, count);
  if (!opening.every(hasWorked) || speakers.has("usage") || SHELL_COMPLAINT.test(output)) return false;
  const commands = opening.reduce((text, { input = "" }) => text.replace(input, ""), line.slice(0, last.span.end));
  return !MAY_FAIL_UNSEEN.test(commands) && !(GLOB.test(commands) && output.includes("no matches found"));
}
