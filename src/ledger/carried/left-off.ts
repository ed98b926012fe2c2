import type { Utterance } from "../voice/utterances.ts";
import type { LeftOff } from "./entries.ts";

/** Where the newest earlier packet left off. */
export function findLeftOff(utterances: readonly Utterance[]): LeftOff {
  const lines = utterances.filter(({ carried }) => carried?.leftOff);
  const facts = lines.flatMap(({ carried, origin }) => (origin === lines.at(-1)?.origin && carried?.leftOff) || []);
  return {
    ...facts.reduce((all, fact) => Object.assign(all, fact), {}),
    uncommitted: facts.flatMap(({ uncommitted = [] }) => uncommitted),
    files: facts.flatMap(({ files = [] }) => files),
    tasks: facts.flatMap(({ tasks = [] }) => tasks),
    unlisted: facts.reduce((sum, { unlisted = 0 }) => sum + unlisted, 0),
  };
}
