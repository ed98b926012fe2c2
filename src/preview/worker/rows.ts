import { printable } from "../../printable.ts";
import { characterBoundary } from "../../span.ts";
import { type Line, type Mark, markOf, type Place, placeOf, type Script } from "./lines.ts";
import { findLines, type Verdict, verdictOn } from "./search.ts";

/** Of a longer run of lines with one fate, only the first few show until it is unfolded. */
const LONGEST_UNFOLDED_RUN = 5;
const LINES_ABOVE_FOLD = 3;
/** In characters. The inspector shows more. */
const LONGEST_ROW = 600;
const DEEPEST_INDENT = 32;

/** What the reader asked to see of the conversation. */
export interface View {
  readonly query: string;
  /** Only lines with this mark. */
  readonly only: Mark | undefined;
  /** The runs that hold these places show whole. */
  readonly unfolded: readonly Place[];
}

export interface Row extends Place {
  readonly text: string;
  readonly mark: Mark;
  readonly isProse: boolean;
  /** On the first row of each part: whose it is, and where it lies in the file. */
  readonly heading?: { readonly label: string; readonly position: string };
  /** The lines folded away below it, and the place of the first. */
  readonly folded?: { readonly lines: number; readonly place: Place };
}

export interface Listing {
  readonly rows: readonly Row[];
  /** The lines with each mark, among those that match the query. */
  readonly counts: Readonly<Record<Mark, number>>;
  readonly verdict?: Verdict;
}

function labelOf({ origin: { part, message }, event }: Line): string {
  if (part.type === "call") return `${part.name} call`;
  if (part.type === "result") return [event?.source.tool, part.failed ? "failed" : "result"].filter(Boolean).join(" ");
  if (part.type === "thinking") return "thinking";
  const speaker = event?.source.speaker ?? (part.type === "text" ? part.origin : undefined) ?? message.role;
  return speaker === "assistant" ? "agent" : speaker;
}

function positionOf({ origin }: Line): string {
  const { line, index } = origin.message.position;
  if (line !== undefined) return `line ${line}`;
  return index === undefined ? "" : `#${index}`;
}

/** The line's text, or the stretch of a very long one that holds `focus`. */
export function excerptOf(script: Script, line: Line, masks: boolean, most: number, focus = line.start): string {
  const { text } = line.origin;
  const start = focus - line.start < most / 2 ? line.start : characterBoundary(text, focus - Math.floor(most / 4));
  const end = line.end - start <= most ? line.end : characterBoundary(text, start + most);
  const words = printable(script.text(line.origin, { start, end }, masks));
  return `${start > line.start ? "… " : ""}${words}${end < line.end ? " …" : ""}`;
}

function indentOf({ origin, start }: Line): string {
  const before = origin.text.slice(Math.max(0, start - DEEPEST_INDENT), start);
  return /\n([ \t]*)$/.exec(start < DEEPEST_INDENT ? `\n${before}` : before)?.[1] ?? "";
}

/** The user's and the agent's sentences always show. Of the rest, events with one fate read as one stretch. */
function continuesRun(previous: Line, line: Line): boolean {
  if (previous.origin !== line.origin) return false;
  if (previous.event === line.event) return true;
  const label = labelOf(line);
  const isAlike = markOf(previous) === markOf(line) && labelOf(previous) === label;
  return isAlike && label !== "user" && label !== "agent";
}

function runsOf(lines: readonly Line[]): Line[][] {
  const runs: Line[][] = [];
  let previous: Line | undefined;
  for (const line of lines) {
    if (previous && continuesRun(previous, line)) runs.at(-1)?.push(line);
    else runs.push([line]);
    previous = line;
  }
  return runs;
}

function isFolded(run: readonly Line[], unfolded: readonly Place[]): boolean {
  if (run.length <= LONGEST_UNFOLDED_RUN) return false;
  const [{ origin, end: firstEnd }, { end }] = [run[LINES_ABOVE_FOLD - 1], run.at(-1)] as [Line, Line];
  return !unfolded.some(
    ({ message, part, offset }) =>
      message === origin.messageIndex && part === origin.partIndex && offset >= firstEnd && offset < end,
  );
}

export function listRows(script: Script, all: readonly Line[], packet: string, view: View, masks: boolean): Listing {
  const found = view.query.trim() === "" ? undefined : findLines(all, view.query);
  const matching = found ? [...found.keys()] : all;
  const counts = { kept: 0, shortened: 0, superseded: 0, dropped: 0, later: 0 };
  for (const line of matching) counts[markOf(line)]++;

  const rows: Row[] = [];
  let previous: Line | undefined;
  for (const run of runsOf(view.only ? matching.filter((line) => markOf(line) === view.only) : matching)) {
    const shown = isFolded(run, view.unfolded) ? run.slice(0, LINES_ABOVE_FOLD) : run;
    for (const line of shown) {
      const hidden = line === shown.at(-1) ? run[shown.length] : undefined;
      const label = labelOf(line);
      const opensPart = previous?.origin !== line.origin || labelOf(previous) !== label;
      rows.push({
        ...placeOf(line),
        text: indentOf(line) + excerptOf(script, line, masks, LONGEST_ROW, found?.get(line)),
        mark: markOf(line),
        isProse: line.origin.part.type === "text" || line.origin.part.type === "thinking",
        ...(opensPart && { heading: { label, position: positionOf(line) } }),
        ...(hidden && { folded: { lines: run.length - shown.length, place: placeOf(hidden) } }),
      });
      previous = line;
    }
  }
  return { rows, counts, ...(found && { verdict: verdictOn(view.query, packet, matching) }) };
}
