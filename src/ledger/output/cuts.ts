import { unionOf } from "../../harnesses/any-of.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import type { Words } from "../shell/words.ts";

/** Harnesses trim blank lines from the ends of an output, and `head` has counted them. */
const MOST_TRIMMED_LINES = 2;
const USUAL_LINES = 10;
const AMOUNT = /^(?:head|tail)(?: (?:-n ?|--lines[= ]|-)(\d+)| -c ?(\d+))?$/;

const MARKS = HARNESSES.flatMap(({ cutMarks = [] }) => cutMarks);

/** A harness's stand-in for a long output, which has only its opening. */
export const PREVIEW: RegExp = new RegExp(unionOf(MARKS.flatMap(({ keepsOpening = [] }) => keepsOpening)), "m");
/** A sign that a harness or a tool left out any part of an output. */
export const CUT_SHORT: RegExp = new RegExp(
  unionOf([/truncated|content cleared/, ...MARKS.flatMap((marks) => Object.values(marks))]),
  "gim",
);

/** Whether a filter surely let all through. `head -40` cuts nothing from fewer lines than that. */
export function keepsAll(filter: Words, output: string): boolean {
  const command = filter.join(" ");
  const amount = AMOUNT.exec(command);
  if (!amount) return command === "cat";
  const [, lines = USUAL_LINES, bytes] = amount;
  if (bytes !== undefined) return new TextEncoder().encode(output).length + MOST_TRIMMED_LINES < Number(bytes);
  return output.split("\n").length + MOST_TRIMMED_LINES < Number(lines);
}
