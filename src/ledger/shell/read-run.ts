import { type Culprit, MOST_COMPLAINTS, type Suspect, suspectsIn } from "./blame.ts";
import { ownComplaints, refusalsIn, TOTAL_FAILURES } from "./complaints.ts";
import { markIdle } from "./control-flow.ts";
import { looksAround, type ShellEffect } from "./effect.ts";
import { parseScript, type Script } from "./parse.ts";
import { readShell } from "./read-shell.ts";
import { blameRefusals, blameTotalFailure, withoutRefusedWrites } from "./refusals.ts";
import { setOf } from "./words.ts";
import { blameUnexpanded, unexpandedIn } from "./zsh.ts";

const STAGERS = setOf("add rm mv apply");

/** Whether a command may print what other programs have said. */
function relaysOutput(effect: ShellEffect): boolean {
  if (effect.type === "git") return !STAGERS.has(effect.verb);
  return effect.type !== "write" && effect.type !== "cd" && effect.type !== "inspect" && effect.program !== "mkdir";
}

/** What a line did, by the complaints in its output. Nothing where there are none that matter. */
export function readRun(
  line: string,
  effects: readonly ShellEffect[],
  output: string,
  hasFailed: boolean,
): readonly ShellEffect[] | undefined {
  const writes = effects.some(({ type }) => type === "write");
  const mayBeRefused = writes || (line.includes("cd ") && output.includes("cd:"));
  const unexpanded = effects.every(looksAround) ? [] : unexpandedIn(output, line);
  if (!mayBeRefused && unexpanded.length === 0) return undefined;
  const refusals = refusalsIn(output);
  const missing = new Set(refusals.flatMap(({ speaker, path }) => (speaker === "" ? path : [])));
  const runsOthers = effects.some((effect) => relaysOutput(effect) && !missing.has(effect.words[0] ?? ""));
  const own = runsOthers ? ownComplaints(output) : output;
  const ownRefusals = (runsOthers ? refusalsIn(own) : refusals).slice(0, MOST_COMPLAINTS);
  const totalFailures = TOTAL_FAILURES.filter(([complaint]) => complaint.test(own));
  if (refusals.length + totalFailures.length + unexpanded.length === 0) return undefined;

  const blamePrograms = (suspects: readonly Suspect[]): Culprit[] => [
    ...blameRefusals(ownRefusals, suspects),
    ...totalFailures.flatMap(([, ...speakers]) => blameTotalFailure(speakers, suspects)),
  ];
  function parseAsRun(text: string, blamesPrograms = true): Script {
    const script = parseScript(text);
    const suspects = suspectsIn(script);
    const ofPrograms = blamesPrograms ? blamePrograms(suspects) : [];
    const failures = new Map([...ofPrograms, ...blameUnexpanded(unexpanded, suspects, text)]);
    const mayHaveFailed = hasFailed || text !== line;
    // Where the blame would fail a line that ended well, the complaint was another program's.
    const isMisplaced = markIdle(script, failures, mayHaveFailed) && !mayHaveFailed && ofPrograms.length > 0;
    return isMisplaced ? parseAsRun(text, false) : script;
  }
  return withoutRefusedWrites(readShell(line, parseAsRun), refusals);
}
