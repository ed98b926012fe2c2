import { type Origin, originsOf } from "../../ledger/origin.ts";
import type { Message } from "../../transcript/transcript.ts";
import { LONGEST_WORD, namesIn } from "./names.ts";

function secretNamesIn({ text, secrets }: Origin): string[] {
  return secrets.flatMap(({ start, end }) => {
    const [before, value] = [text.slice(Math.max(0, start - LONGEST_WORD), start), text.slice(start, end)];
    const after = text.slice(end, end + LONGEST_WORD);
    // A name may run past the secret, as `password@host/repo.git` does.
    const harmless = namesIn(`${before} ${after}`);
    return [...namesIn(value), ...[...namesIn(before + value + after)].filter((name) => !harmless.has(name))];
  });
}

/** The names that hold some of a secret. Only the words around a password give it away, and a name has lost them. */
export function secretNames(messages: readonly Message[]): Set<string> {
  return new Set(originsOf(messages).flatMap(secretNamesIn));
}
