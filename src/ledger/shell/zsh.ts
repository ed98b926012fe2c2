import { matchesOf } from "../../matches.ts";
import type { ShellEffect } from "./effect.ts";
import { type Command, type Pipeline, parseScript, type Script } from "./parse.ts";
import { readShell } from "./read-shell.ts";
import { setOf } from "./words.ts";
import { unwrap } from "./wrappers.ts";

// Zsh doesn't start a command with a word that it can't expand: a glob that matches nothing, or `=name` where no
// program has that name, as in `echo ===`.

const MAY_EXPAND = /[*?[]|\s=\S/;
const COMPLAINT = /^(?:zsh|\(eval\)):(?:\d+:)? (?:no matches found: (.{1,500}?)|(\S{1,500}) not found)\r?$/gm;
/** Each is held against every word of the line. */
const MOST_COMPLAINTS = 16;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** A complaint has the word with these filled in. */
const UP_TO_LAST_VARIABLE = /^(?:.*\$\{?\w+\}?|~)/;
/** The shell itself expands their words, and so gives up. For another program, a child process does. */
const BUILTINS = setOf(": . [ cd echo eval export for local print printf pushd select set source test true type which");
const OPENERS = setOf("for select while until if case {");
const CLOSERS = setOf("done fi esac }");

export interface ZshRun {
  readonly effects: readonly ShellEffect[];
  /** The line's failure is the shell's own, and says nothing of the commands that ran before. */
  readonly wasAbandoned: boolean;
}

/** With no program it has no known effect. Its words stay, to be compared with the next attempt's. */
function unstarted(command: Command): Command {
  return { ...command, words: ["", ...command.words], outputs: undefined, group: undefined };
}

function spells(word: string, complaint: string, unquoted: string): boolean {
  const ending = word.replace(UP_TO_LAST_VARIABLE, "");
  const isSame = ending === word ? complaint === word : MAY_EXPAND.test(ending) && complaint.endsWith(ending);
  return isSame && unquoted.includes(ending);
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

/** Takes out of a script what never ran. Each complaint is put down to the first command that could have caused it. */
class Replay {
  wasAbandoned = false;
  readonly #complaints: string[];
  readonly #hasFailed: boolean;

  constructor(complaints: string[], hasFailed: boolean) {
    this.#complaints = complaints;
    this.#hasFailed = hasFailed;
  }

  prune(script: Script, text: string, isSubshell: boolean): Script {
    const ran: Pipeline[] = [];
    let breaksChain = false;
    for (let at = 0; at < script.length; at++) {
      const pipeline = script[at] as Pipeline;
      breaksChain &&= pipeline.joiner === "&&";
      if (breaksChain) continue;
      let isFatal = false;
      const commands = pipeline.commands.map((command, stage) => {
        const substitutions = command.substitutions?.map((inner) => this.prune(inner, text, true));
        const word = this.#takeComplaint(command, text);
        if (word === undefined)
          return { ...command, substitutions, group: command.group && this.prune(command.group, text, true) };
        // A pipeline ends as its last command does, and only that one can run in the shell itself.
        breaksChain = stage === pipeline.commands.length - 1 && !pipeline.inBackground;
        isFatal = breaksChain && (word[0] === "=" || BUILTINS.has(unwrap(command.words)[0] ?? ""));
        return unstarted({ ...command, substitutions });
      });
      ran.push({ ...pipeline, commands });
      if (!isFatal) continue;
      const end = endOfSubshell(script, at);
      if (end !== undefined) at = end - 1;
      else if (isSubshell || this.#hasFailed) {
        this.wasAbandoned ||= !isSubshell;
        break;
      }
    }
    return ran;
  }

  #takeComplaint({ words, start, end }: Command, text: string): string | undefined {
    if (this.#complaints.length === 0 || unwrap(words)[0] === "[[") return undefined;
    const unquoted = text.slice(start, end).replace(QUOTED, "");
    const at = this.#complaints.findIndex((complaint) => words.some((word) => spells(word, complaint, unquoted)));
    return at < 0 ? undefined : this.#complaints.splice(at, 1)[0];
  }
}

/** What is left of a line by zsh's complaints in its output. Nothing where there are none. */
export function readZshRun(command: string, output: string, hasFailed: boolean): ZshRun | undefined {
  if (!MAY_EXPAND.test(command) || !output.includes(" found")) return undefined;
  const complaints = matchesOf(COMPLAINT, output).map(({ 1: glob, 2: name }) => glob ?? `=${name}`);
  if (complaints.length === 0) return undefined;
  const replay = new Replay(complaints.slice(0, MOST_COMPLAINTS), hasFailed);
  const effects = readShell(command, (text) => replay.prune(parseScript(text), text, text !== command));
  return { effects, wasAbandoned: replay.wasAbandoned };
}
