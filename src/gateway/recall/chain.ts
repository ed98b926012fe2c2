import { keepRecent } from "../../fog/recent.ts";
import { asRecord, type JsonRecord } from "../../transcript/json.ts";
import { responses } from "../dialects/responses.ts";
import type { Job, Lessons } from "../job.ts";
import { TOOL } from "./tool.ts";

// A client of Responses may go on by `previous_response_id`, and so send back no mark. The stored response still holds
// any recall that stood beside the client's calls, and the provider refuses to go on until it has a result.

const NO_HISTORY = "The earlier conversation can no longer be recalled. Go on with what you have.";

function keyOf(caller: string, responseId: unknown): string {
  return `unanswered ${caller} ${responseId}`;
}

/** @param event A whole answer, or any event of a stream. */
export function noteUnanswered(lessons: Lessons, caller: string, event: JsonRecord, calls: readonly string[]): void {
  const { id, output } = asRecord(event.response ?? event);
  if (calls.length > 0 && output) keepRecent(lessons, keyOf(caller, id), { unanswered: calls });
}

/** The results that a chained request has to bring, beside the client's own. */
export function resultsOwed({ lessons, caller }: Job, { previous_response_id: previous }: JsonRecord): JsonRecord[] {
  const calls = previous ? lessons.get(keyOf(caller, previous))?.unanswered : undefined;
  return calls?.map((id) => responses.writeResult({ id, name: TOOL.name, input: undefined }, NO_HISTORY)) ?? [];
}
