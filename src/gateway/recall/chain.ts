import { keepRecent } from "../../fog/recent.ts";
import { asRecord, asString, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { responses } from "../dialects/responses.ts";
import type { Job, Lessons } from "../job.ts";
import { TOOL } from "./tool.ts";

// A client of Responses may go on by `previous_response_id`, and so send back no mark. The provider stores each call to
// it as a response of its own. The last still holds any recall that stood beside the client's calls, and the provider
// refuses to go on until that has a result.

const NO_HISTORY = "The earlier conversation can no longer be recalled. Go on with what you have.";

function keyOf(caller: string, responseId: unknown): string {
  return `chain ${caller} ${responseId}`;
}

/** Notes what the ids of one answer stand for, since a client may chain to its first or its last. */
export class ResponseLink {
  readonly #lessons: Lessons;
  readonly #caller: string;
  readonly #needsOneId: boolean;
  #firstId: string | undefined;

  constructor(lessons: Lessons, caller: string, needsOneId: boolean) {
    this.#lessons = lessons;
    this.#caller = caller;
    this.#needsOneId = needsOneId;
  }

  /** @param event A whole answer, or any event of a stream. */
  show(event: JsonRecord, unanswered: readonly string[]): JsonRecord {
    const { response } = event;
    const { id, output, store } = asRecord(response ?? event);
    if (!output && !isRecord(response)) return event;
    this.#firstId ??= asString(id);
    const storedId = id === this.#firstId ? undefined : asString(id);
    if (store !== false) {
      if (unanswered.length > 0) keepRecent(this.#lessons, keyOf(this.#caller, id), { unanswered });
      if (storedId) keepRecent(this.#lessons, keyOf(this.#caller, this.#firstId), { storedId, unanswered });
    }
    // Only the last id names the whole answer to the provider, and to other instances.
    const keepsFirstId = storedId && (this.#needsOneId || store === false);
    return keepsFirstId ? { ...event, response: { ...asRecord(response), id: this.#firstId } } : event;
  }
}

export interface Continuation {
  /** Where the request has to name another response than the client did. */
  readonly head?: JsonRecord;
  /** The results that it has to bring, beside the client's own. */
  readonly owed: readonly JsonRecord[];
}

export function continuationOf({ lessons, caller }: Job, head: JsonRecord): Continuation {
  const previous = head.previous_response_id;
  const { storedId, unanswered = [] } = (previous ? lessons.get(keyOf(caller, previous)) : undefined) ?? {};
  return {
    head: storedId ? { ...head, previous_response_id: storedId } : undefined,
    owed: unanswered.map((id) => responses.writeResult({ id, name: TOOL.name, input: undefined }, NO_HISTORY)),
  };
}
