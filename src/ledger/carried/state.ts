import type { Utterance } from "../voice/utterances.ts";

/** An earlier packet's state of play, sentence by sentence. Each list is newest first. */
export interface CarriedState {
  readonly root: string | undefined;
  readonly branch: string | undefined;
  readonly commit: string | undefined;
  readonly uncommitted: readonly string[];
  readonly pullRequest: string | undefined;
  /** A merge that stopped, a push that failed, or a stash. */
  readonly troubles: readonly string[];
}

const BETWEEN_SENTENCES =
  /(?<=\.) (?=Earlier: |Last commit|HEAD was|Changed since|Uncommitted, |git status|PR #|Stashed: |A [\w-]+ is in progress|The last push)/;
const PLACE = /^(?:(?:In|Paths are from) (?<root>.+?)|On)(?:,? (?:on )?branch (?<branch>\S+)|, HEAD detached)?\.$/;

export function readCarriedState(utterances: readonly Utterance[]): CarriedState | undefined {
  const note = utterances.findLast(({ carried }) => carried?.section === "state");
  if (!note) return undefined;
  const sentences = note.origin.text
    .slice(note.start, note.end)
    .split(BETWEEN_SENTENCES)
    .map((sentence) => sentence.replace(/^Earlier: /, ""));
  const opening = (pattern: RegExp): string[] => sentences.filter((sentence) => pattern.test(sentence));
  const { root, branch } = PLACE.exec(sentences[0]?.slice(0, 2000) ?? "")?.groups ?? {};
  return {
    root,
    branch,
    commit: opening(/^(?:Last commit|HEAD was)/)[0],
    uncommitted: opening(/^(?:Changed since|Uncommitted, )/),
    pullRequest: opening(/^PR #/)[0],
    troubles: opening(/^(?:Stashed: |A [\w-]+ is in progress|The last push)/),
  };
}
