import type { Span } from "../../span.ts";
import { writeExactly } from "../../transcript/exact-json.ts";
import type { JsonRecord } from "../../transcript/json.ts";
import type { Member } from "./members.ts";
import type { Replacement } from "./splice.ts";

function beforeCloser({ end }: Span, text: string): Replacement {
  return { start: end - 1, end: end - 1, fragments: [text] };
}

/** The items that were added to a list that had some. */
function addedTo(before: unknown, after: unknown): unknown[] | undefined {
  if (!Array.isArray(before) || !Array.isArray(after) || before.length === 0) return undefined;
  return before.every((item, at) => item === after[at]) ? after.slice(before.length) : undefined;
}

/** What turns a body with the fields of `head` into one with those of `amended`. A list of tools is only added to. */
export function changesTo(
  head: JsonRecord,
  amended: JsonRecord,
  members: readonly Member[],
  whole: Span,
): Replacement[] {
  return Object.entries(amended)
    .filter(([key, value]) => value !== undefined && value !== head[key])
    .map(([key, value]) => {
      const member = members.findLast((each) => each.key === key);
      if (!member) return beforeCloser(whole, `,${JSON.stringify(key)}:${writeExactly(value)}`);
      const added = addedTo(head[key], value);
      if (added) return beforeCloser(member, added.map((item) => `,${writeExactly(item)}`).join(""));
      return { start: member.start, end: member.end, fragments: [writeExactly(value)] };
    });
}
