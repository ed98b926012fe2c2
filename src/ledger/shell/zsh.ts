import { matchesOf } from "../../matches.ts";
import { areAllToBlame, type Culprit, endingOf, MOST_COMPLAINTS, type Suspect, spells } from "./blame.ts";
import { setOf } from "./words.ts";

// Zsh doesn't start a command with a word that it can't expand: a glob that matches nothing, or `=name` where no
// program has that name, as in `echo ===`.

const MAY_EXPAND = /[*?[]|(?:^|\s)=\S/;
const COMPLAINT = /^(?:zsh|\(eval\)):(?:\d+:)? (?:no matches found: (.{1,500}?)|(\S{1,500}) not found)\r?$/gm;
const EXPANDED = /^=.*|[*?[][^/\s]*/g;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** The shell itself expands their words, and so gives up. For another program, a child process does. */
const BUILTINS = setOf(": . [ cd echo eval export for local print printf pushd select set source test true type which");

/** The words of a line that zsh said it couldn't expand. */
export function unexpandedIn(output: string, line: string): string[] {
  if (!MAY_EXPAND.test(line) || !output.includes(" found")) return [];
  const reports = matchesOf(COMPLAINT, output).slice(0, MOST_COMPLAINTS);
  return reports.map(({ 1: glob, 2: name }) => glob ?? `=${name}`);
}

function holds({ command, words }: Suspect, unexpanded: string, text: string): boolean {
  if (words[0] === "[[") return false;
  const all = command.words.concat(command.outputs?.map(({ path }) => path) ?? []);
  if (!all.some((word) => spells(word, unexpanded) && MAY_EXPAND.test(endingOf(word)))) return false;
  const unquoted = text.slice(command.start, command.end).replace(QUOTED, "");
  return (unexpanded.match(EXPANDED) ?? []).some((part) => unquoted.includes(part));
}

function isBuiltin({ command, words }: Suspect): boolean {
  return BUILTINS.has(words[0] ?? "") && !command.words.includes("xargs");
}

export function blameUnexpanded(unexpanded: readonly string[], suspects: readonly Suspect[], text: string): Culprit[] {
  return [...new Set(unexpanded)].flatMap((word) => {
    const found = suspects.filter((suspect) => holds(suspect, word, text));
    if (word[0] === "=") {
      // The first that was reached has ended the shell.
      const first = found.slice(0, MOST_COMPLAINTS);
      return first.map((each) => [each.command, each.isDependent && each !== found.at(-1) ? "unstarted" : "fatal"]);
    }
    if (!areAllToBlame(found, unexpanded.filter((other) => other === word).length)) return [];
    return found.map((each) => [each.command, isBuiltin(each) ? "fatal" : "unstarted"]);
  });
}
