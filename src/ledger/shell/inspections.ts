import { FORGES } from "./outside.ts";
import { commandRunByFind, hasFlag, operands, setOf, type Words } from "./words.ts";

/** Programs, built-ins and keywords that change no file, whatever their arguments. */
export const INSPECTORS = setOf(`grep egrep fgrep rg ag ack fd ls eza tree stat file du df wc sort uniq cut tr column
  paste rev tac diff cmp comm jq xxd od hexdump strings md5 md5sum shasum sha256sum base64 pwd which whereis type
  command whoami id uname hostname date printenv ps pgrep lsof ss netstat realpath readlink dirname basename man seq
  echo printf sleep wait true false : test [ [[ export set unset source . exit read
  dir findstr Get-ChildItem Get-Item Get-Location Select-String Test-Path Measure-Object Write-Host Write-Output`);

const SUBCOMMANDS = setOf(`view list ls status diff show log logs get describe search info inspect ps images version
  env doc why outdated tree freeze plan help`);
const PROGRAMS_WITH_SUBCOMMANDS = setOf("gh glab go npm pnpm yarn cargo pip pip3 docker kubectl helm terraform brew");

/** Whether a command that is known neither to write nor to reach outside only looks around. */
export function inspects(program: string, words: Words): boolean {
  if (INSPECTORS.has(program)) return true;
  if (program === "find") {
    const run = commandRunByFind(words);
    return !hasFlag(words, "-delete") && (!run || INSPECTORS.has(run[0] ?? "") || run[0] === "cat");
  }
  if (!PROGRAMS_WITH_SUBCOMMANDS.has(program)) return false;
  const [first = "", second = ""] = operands(words);
  // Given a number, it sets the version.
  if (first === "version") return second === "";
  return SUBCOMMANDS.has(first) || (FORGES.has(program) && (first === "api" || SUBCOMMANDS.has(second)));
}
