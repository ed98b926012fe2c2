import { matchesOf } from "../../matches.ts";
import type { ShellEffect } from "./effect.ts";
import { type Command, type Pipeline, parseScript, type Script } from "./parse.ts";
import { readShell } from "./read-shell.ts";
import { setOf } from "./words.ts";
import { unwrap } from "./wrappers.ts";

// Zsh doesn't start a command with a word that it can't expand: a glob that matches nothing, or `=name` where no
// program has that name, as in `echo ===`.

const MAY_EXPAND = /[*?[]|(?:^|\s)=\S/;
const COMPLAINT = /^(?:zsh|\(eval\)):(?:\d+:)? (?:no matches found: (.{1,500}?)|(\S{1,500}) not found)\r?$/gm;
/** Each is held against every glob of the line. */
const MOST_COMPLAINTS = 16;
const EXPANDED = /^=.*|[*?[][^/\s]*/g;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** A complaint has the word with these filled in. */
const UP_TO_LAST_VARIABLE = /^(?:.*\$\{?\w+\}?|~)/;
/** The shell itself expands their words, and so gives up. For another program, a child process does. */
const BUILTINS = setOf(": . [ cd echo eval export for local print printf pushd select set source test true type which");
const OPENERS = setOf("for select while until if case {");
const CLOSERS = setOf("done fi esac }");

/** A command with words for the shell to expand. */
interface Suspect {
  readonly command: Command;
  readonly words: readonly string[];
  readonly unquoted: string;
  readonly isInLoop: boolean;
}

function suspectsIn(script: Script, text: string, outerLoops = 0): Suspect[] {
  let loops = outerLoops;
  return script.flatMap(({ commands }) =>
    commands.flatMap((command) => {
      const { words: all, substitutions = [], group = [], start, end } = command;
      loops += Number(all[0] === "do") - Number(all[0] === "done");
      const inner = [...substitutions, group].flatMap((each) => suspectsIn(each, text, loops));
      const words = unwrap(all)[0] === "[[" ? [] : all.filter((word) => MAY_EXPAND.test(word));
      if (words.length === 0) return inner;
      return [...inner, { command, words, unquoted: text.slice(start, end).replace(QUOTED, ""), isInLoop: loops > 0 }];
    }),
  );
}

function mayHaveCaused(complaint: string, { words, unquoted }: Suspect): boolean {
  const isSpelledBy = (word: string): boolean => {
    const ending = word.replace(UP_TO_LAST_VARIABLE, "");
    return ending === word ? complaint === word : MAY_EXPAND.test(ending) && complaint.endsWith(ending);
  };
  return words.some(isSpelledBy) && (complaint.match(EXPANDED) ?? []).some((part) => unquoted.includes(part));
}

/** The commands that are sure to have failed if they were reached, and whether each takes its shell with it. */
function culpritsIn(script: Script, text: string, complaints: readonly string[]): Map<Command, boolean> {
  const suspects = suspectsIn(script, text);
  const culprits = new Map<Command, boolean>();
  for (const complaint of new Set(complaints)) {
    const found = suspects.filter((suspect) => mayHaveCaused(complaint, suspect));
    const isGlob = complaint[0] !== "=";
    // The same glob may match in one folder or round, and not in the next.
    const times = complaints.filter((other) => other === complaint).length;
    if (isGlob && (found.length > times || found.some(({ isInLoop }) => isInLoop))) continue;
    for (const { command } of found) culprits.set(command, !isGlob || BUILTINS.has(unwrap(command.words)[0] ?? ""));
  }
  return culprits;
}

/** How many blocks a command opens, or -1 where it closes one. */
function nesting({ words }: Command): number {
  if (CLOSERS.has(words[0] ?? "")) return -1;
  const keywords = words.slice(0, words.length - unwrap(words).length + 1);
  return keywords.filter((word) => OPENERS.has(word)).length;
}

/** A block that is piped or put in the background has a shell of its own. Gives the end of the first around a place. */
function endOfSubshell(script: Script, from: number): number | undefined {
  let depth = 0;
  for (let at = from + 1; at < script.length; at++) {
    const { commands, inBackground } = script[at] as Pipeline;
    const endsOuter = depth === 0 && nesting(commands[0] as Command) < 0;
    if (endsOuter && (commands.length > 1 || inBackground)) return at;
    depth = commands.reduce((sum, command) => Math.max(0, sum + nesting(command)), depth);
  }
  return undefined;
}

/** @param mayHaveGivenUp False for a line that ended well, and so went on. */
function prune(script: Script, culprits: ReadonlyMap<Command, boolean>, mayHaveGivenUp = true): Script {
  function started(command: Command): Command {
    const substitutions = command.substitutions?.map((inner) => prune(inner, culprits));
    if (!culprits.has(command))
      return { ...command, substitutions, group: command.group && prune(command.group, culprits) };
    // With no program it has no known effect. Its words stay, to be compared with the next attempt's.
    return { ...command, substitutions, words: ["", ...command.words], outputs: undefined, group: undefined };
  }
  const ran: Pipeline[] = [];
  let breaksChain = false;
  for (let at = 0; at < script.length; at++) {
    const pipeline = script[at] as Pipeline;
    if (breaksChain && pipeline.joiner === "&&") continue;
    ran.push({ ...pipeline, commands: pipeline.commands.map(started) });
    // A pipeline ends as its last command does, and only that one can run in the shell itself.
    const isFatal = pipeline.inBackground ? undefined : culprits.get(pipeline.commands.at(-1) as Command);
    breaksChain = isFatal !== undefined;
    if (!isFatal) continue;
    const end = endOfSubshell(script, at);
    if (end === undefined && mayHaveGivenUp) break;
    at = (end ?? at + 1) - 1;
  }
  return ran;
}

/** What is left of a line by zsh's complaints in its output. Nothing where there are none. */
export function readZshRun(command: string, output: string, hasFailed: boolean): readonly ShellEffect[] | undefined {
  if (!MAY_EXPAND.test(command) || !output.includes(" found")) return undefined;
  const reports = matchesOf(COMPLAINT, output).slice(0, MOST_COMPLAINTS);
  const complaints = reports.map(({ 1: glob, 2: name }) => glob ?? `=${name}`);
  if (complaints.length === 0) return undefined;
  return readShell(command, (text) => {
    const script = parseScript(text);
    return prune(script, culpritsIn(script, text, complaints), hasFailed || text !== command);
  });
}
