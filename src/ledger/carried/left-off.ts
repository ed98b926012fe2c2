import type { LedgerEvent } from "../event.ts";
import type { Origin } from "../origin.ts";
import { MASK } from "../secrets.ts";
import { contains, resolvePath } from "../shell/paths.ts";
import { type Actions, startingDirectory } from "../tools/actions.ts";
import type { Utterance } from "../voice/utterances.ts";
import type { LeftOff } from "./entries.ts";

function isWhole(path: string): boolean {
  return !path.endsWith("…") && !path.includes(MASK);
}

function merged(facts: readonly LeftOff[]): LeftOff {
  const files = facts.flatMap(({ files = [] }) => files);
  const changed = new Set(files.flatMap(({ path, status }) => (status === "read" ? [] : path)));
  const edited = facts.flatMap(({ uncommitted = [] }) => uncommitted);
  const listed = facts.flatMap(({ listedByGit = [] }) => listedByGit);
  // What git lists may be a folder, or be given from another one.
  const uncommitted = [...edited, ...listed.filter((path) => changed.has(path))].filter(isWhole);
  return {
    ...facts.reduce((all, fact) => Object.assign(all, fact), {}),
    files,
    tasks: facts.flatMap(({ tasks = [] }) => tasks),
    uncommitted,
    hasMore: uncommitted.length < edited.length + listed.length || facts.some(({ hasMore }) => hasMore),
  };
}

/** A history that resumes in an unrelated folder has the same project there, as in another clone. */
function relocated(earlier: LeftOff, start: string | undefined): LeftOff {
  const { directory, session = directory } = earlier;
  if (start === undefined || directory === undefined || session === undefined) return earlier;
  const here = resolvePath(undefined, start);
  const isRelated = [directory, session].some((folder) => contains(folder, here) || contains(here, folder));
  return isRelated ? earlier : { ...earlier, root: here, directory: here, session: undefined };
}

/** Where the newest earlier packet left off. */
export function findLeftOff(utterances: readonly Utterance[], actions: Actions): LeftOff {
  const lines = utterances.filter(({ carried }) => carried?.leftOff);
  const packet = lines.at(-1)?.origin;
  if (!packet) return {};
  const otherRoots = new Map<Origin, string>();
  const facts = lines.flatMap(({ carried, origin }) => (origin === packet && carried?.leftOff) || []);
  const earlier = { ...merged(facts), otherRoots };
  for (const { carried, origin } of lines)
    if (carried?.leftOff?.root && carried.leftOff.root !== earlier.root) otherRoots.set(origin, carried.leftOff.root);
  // One that comes in mid-work says nothing of where this history is.
  if (packet.sequence > (actions.all[0]?.call.origin.sequence ?? packet.sequence))
    return {
      ...earlier,
      isPasted: true,
      directory: undefined,
      session: undefined,
      branch: undefined,
      commit: undefined,
    };
  return relocated(earlier, startingDirectory(actions));
}

/** The root of the packet that a line stood in, or else of the newest. */
export function rootBehind({ root, otherRoots }: LeftOff, line?: LedgerEvent): string | undefined {
  return (line && otherRoots?.get(line.origin)) ?? root;
}
