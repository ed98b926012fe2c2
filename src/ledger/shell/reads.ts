import type { LineRange } from "../../span.ts";
import type { Action } from "./effect.ts";
import { flagValue, hasFlag, hasLetter, isLiteral, operands, programName, setOf, type Words } from "./words.ts";

interface Viewer {
  /** Its flags that take a value. */
  readonly valued?: ReadonlySet<string>;
  /** Its first operand is a script rather than a file. */
  readonly scripted?: boolean;
  /** The lines that it lets through, where its arguments tell. */
  readonly ranges?: (words: Words) => LineRange[];
}

const GET_CONTENT: Viewer = { valued: setOf("-TotalCount -Head -First -Tail -Encoding"), ranges: powerShellRange };

/** Programs that print a file or a part of it. */
export const VIEWERS: ReadonlyMap<string, Viewer> = new Map<string, Viewer>([
  ["cat", {}],
  ["less", {}],
  ["more", {}],
  ["nl", { valued: setOf("-b -w -s -v -n") }],
  [
    "bat",
    {
      valued: setOf("-r --line-range -l"),
      ranges: (words) => rangesIn(flagValue(words, "-r", "--line-range"), /^(\d+):(\d+)$/g),
    },
  ],
  ["head", { valued: setOf("-n -c"), ranges: headRange }],
  ["tail", { valued: setOf("-n -c") }],
  ["sed", { scripted: true, ranges: sedRanges }],
  ["awk", { valued: setOf("-F -v"), scripted: true, ranges: awkRange }],
  ["Get-Content", GET_CONTENT],
  ["gc", GET_CONTENT],
  ["Select-Object", { valued: setOf("-First -Skip -Last"), ranges: powerShellRange }],
]);

/** The files that a command shows, given the commands its output is piped through. Undefined if it is no viewer. */
export function readActions(program: string, words: Words, filters: readonly Words[]): Action[] | undefined {
  const viewer = VIEWERS.get(program);
  if (!viewer) return undefined;
  let ranges = viewer.ranges?.(words) ?? [];
  // A script that picks lines by pattern, like a pipe into grep, searches the file rather than reads it.
  if (viewer.scripted && ranges.length === 0) return [];
  let wholeSoFar = !viewer.ranges && program !== "tail";
  wholeSoFar ||= viewer === GET_CONTENT && ranges.length === 0;
  for (const filter of filters) {
    const name = programName(filter[0]);
    const next = VIEWERS.get(name);
    if (!next) return [];
    if (name === "cat" || name === "nl") continue;
    ranges = wholeSoFar ? (next.ranges?.(filter) ?? []) : name === "tail" ? lastLines(ranges, filter) : [];
    wholeSoFar = false;
  }

  const paths = operands(words, viewer.valued).filter(
    (word, index) => !(viewer.scripted && index === 0) && isFile(word),
  );
  // `cat` and `sed` number several files as one, so their ranges say nothing of each.
  if (ranges.length === 0 || paths.length > 1) return paths.map((path) => ({ type: "read", path }));
  const path = paths[0];
  return path === undefined ? [] : ranges.map((lines) => ({ type: "read", path, lines }));
}

export function isFile(word: string): boolean {
  return isLiteral(word) && word !== "-" && !word.startsWith("/dev/") && word !== "NUL" && word !== "nul";
}

function rangesIn(text: string | undefined, pattern: RegExp): LineRange[] {
  const ranges: LineRange[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text ?? ""); match; match = pattern.exec(text ?? "")) {
    const first = Number(match[1]);
    const last = match[2]?.[0] === "+" ? first + Number(match[2]) : Number(match[2] ?? first);
    if (first >= 1 && last >= first) ranges.push({ first, last });
  }
  return ranges;
}

function lineCount(words: Words): number {
  if (flagValue(words, "-c") !== undefined) return Number.NaN;
  const count = flagValue(words, "-n", "--lines") ?? words.find((word) => /^-\d+$/.test(word))?.slice(1) ?? "10";
  return /^\d+$/.test(count) ? Number(count) : Number.NaN;
}

function headRange(words: Words): LineRange[] {
  const last = lineCount(words);
  return last > 0 ? [{ first: 1, last }] : [];
}

function lastLines(ranges: LineRange[], tail: Words): LineRange[] {
  const [range] = ranges;
  const count = lineCount(tail);
  if (!range || ranges.length > 1 || !(count > 0)) return [];
  return [{ first: Math.max(range.first, range.last - count + 1), last: range.last }];
}

function sedRanges(words: Words): LineRange[] {
  if (!hasLetter(words, "n") && !hasFlag(words, "--quiet")) return [];
  return rangesIn(operands(words)[0], /(?:^|;) ?(\d{1,9})(?:, ?(\+?\d{1,9}))? ?p/g);
}

function awkRange(words: Words): LineRange[] {
  return rangesIn(operands(words)[0], /^NR ?[>=]= ?(\d+) ?(?:&&|,) ?NR ?[<=]= ?(\d+)/g);
}

function powerShellRange(words: Words): LineRange[] {
  const skipped = Number(flagValue(words, "-Skip") ?? 0);
  const count = Number(flagValue(words, "-TotalCount", "-Head", "-First"));
  return count > 0 && skipped >= 0 ? [{ first: skipped + 1, last: skipped + count }] : [];
}
