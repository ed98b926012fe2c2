import { buildVocabulary } from "../../src/bindings/vocabulary.ts";
import { FRAGMENTS } from "../bindings/support.ts";
import { EXAMPLES } from "../ledger/output/examples/all.ts";
import type { randomSource } from "../support/conversation.ts";

export type Random = ReturnType<typeof randomSource>;

export const INHERITED_KEYS = ["__proto__", "constructor", "prototype", "toString", "valueOf", "hasOwnProperty"];

const SHELL = [
  ...["git add .", "git commit -am 'x'", "git push", "git status -sb", "git stash", "git checkout -b ", "git log"],
  ...["git reset --hard HEAD~", "git rebase ", "git ", "gh pr create", "npm test", "pytest ", "cd ", "cat ", "rm -r "],
  ...[" && ", " | ", "; ", "$(", "<<A\n", "\nA\n", " > ", '"', "sh -c ", "sed -n 1,9p ", "curl -X POST ", "src/a.ts"],
  ...["*** Begin Patch\n*** Update File: ", "\n@@\n+", "[main abc1234] x\n", "On branch ", "\n M ", "Exit code 1\n"],
];
const MARKUP = [
  ...["<system-reminder>", "</system-reminder>", "<command-name>", "<task-notification>", "[Request interrupted]"],
  ...['<context-ledger v="1">\n## Goal\n', "</context-ledger>", "\n## Pinned\n", 'user [gabc123]: "', "\nUser: "],
  ...["This session is being continued from a previous conversation", "Never ", "No, ", "I chose 12 because ", "?"],
  ...["password=", "Bearer ", "-----BEGIN PRIVATE KEY-----", "\x1b[31m", "\x1b]0;", "\x07", "\x9b", "\x7f", "\u202e"],
];
const SOURCES = [FRAGMENTS, FRAGMENTS, FRAGMENTS, [...buildVocabulary().keys()], SHELL, MARKUP, INHERITED_KEYS];
const OUTPUTS = EXAMPLES.map(({ text }) => text);

export function several<Item>({ upTo }: Random, most: number, make: () => Item): Item[] {
  return Array.from({ length: upTo(most + 1) - 1 }, make);
}

/** Text that is dense in whatever some rule branches on. */
export function anyText(random: Random, mostFragments = 30): string {
  const { next, pick, upTo } = random;
  const favourite = pick(SOURCES);
  return several(random, mostFragments, () => {
    const roll = next();
    if (roll < 0.02) return String.fromCodePoint(upTo(0x10ffff));
    if (roll < 0.04) return pick(OUTPUTS).slice(upTo(40) - 1, upTo(400));
    const fragment = pick(roll < 0.6 ? favourite : pick(SOURCES));
    return roll > 0.99 ? fragment.repeat(upTo(70)) : fragment;
  }).join("");
}
