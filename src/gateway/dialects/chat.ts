import { asArray, asRecord, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { StreamedCalls } from "./chat-calls.ts";
import { chatMessages, merge, splitCalls } from "./chat-message.ts";
import { asRecords, count, type Dialect, type Piece, type Splice, type Turn } from "./dialect.ts";

function choiceIn(answer: JsonRecord): JsonRecord {
  return asRecord(asArray(answer.choices)[0]);
}

function isBlank({ role: _role, ...delta }: JsonRecord): boolean {
  return Object.values(delta).every((value) => (Array.isArray(value) ? value.length === 0 : !value));
}

function splicer(turn: Turn): Splice {
  let words: Piece | undefined;
  const calls = new StreamedCalls(turn);
  /** Each call's index for the client. A recall has none. */
  const places = new Map<Piece, number | undefined>();
  let shownCalls = 0;
  let id: unknown;
  let last: JsonRecord = {};

  function follow(delta: JsonRecord): JsonRecord[] {
    const call = calls.callOf(delta);
    if (!places.has(call)) places.set(call, turn.add({ tool_calls: [call] }) === undefined ? undefined : shownCalls++);
    const index = places.get(call);
    if (index === undefined) return [];
    return [turn.hasRecalled && index !== delta.index ? { ...delta, index } : delta];
  }

  function waits(event: JsonRecord): boolean {
    const { delta, finish_reason } = choiceIn(event);
    for (const each of asRecords(asRecord(delta).tool_calls)) calls.read(each);
    if (finish_reason) calls.end();
    return calls.isUndecided;
  }

  function splice(given: JsonRecord): JsonRecord[] {
    id ??= given.id || undefined;
    last = given;
    // OpenAI's client starts a new answer at a new id.
    const event = turn.isResumed ? { ...given, id } : given;
    const choice = choiceIn(event);
    if (!isRecord(choice.delta) && !choice.finish_reason) return [event];
    const chunk = (delta: JsonRecord, finish_reason: unknown = null): JsonRecord => ({
      ...event,
      choices: [{ ...choice, delta, finish_reason }],
    });
    const { tool_calls: deltas, ...rest } = asRecord(choice.delta);
    // A chunk with only the role leaves the round blank, so an error after it can still be put right.
    if (!words && !isBlank(asRecord(choice.delta))) {
      words = {};
      turn.add(words);
    }
    if (words) merge(words, rest);
    const shown = asRecords(deltas).flatMap(follow);
    const delta = shown.length > 0 ? { ...rest, tool_calls: shown } : rest;
    const added = choice.finish_reason ? turn.end() : undefined;
    if (!added && !turn.continues) {
      const isSame = asArray(deltas).every((each, at) => each === shown[at]);
      return [isSame ? event : chunk(delta, choice.finish_reason)];
    }
    words = undefined;
    const events = [delta, ...(added ? [added] : [])].map((each) => ({ ...chunk(each), usage: undefined }));
    return turn.continues ? events : [...events, chunk({}, turn.gaveUp ? "stop" : choice.finish_reason)];
  }

  function finish(): JsonRecord {
    calls.end();
    return { ...last, usage: undefined, choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }] };
  }

  return Object.assign(splice, { waits, finish });
}

/** OpenAI's Chat Completions, and the many servers that follow it. */
export const chat: Dialect = {
  ...chatMessages,
  // Claude, behind a router, refuses an empty text.
  entriesOf: (pieces) =>
    chatMessages.entriesOf(pieces).map((message) => ({ ...message, content: message.content || null })),
  forcesCall: ({ tool_choice: choice }) => choice === "required" || choice === "any" || isRecord(choice),
  withoutCalls: (head) => ({ ...head, tool_choice: "none" }),
  rulesOutRecall: (head) => count(head.n) > 1 || head.functions !== undefined || head.audio !== undefined,
  writeCall: ({ id, name, input }, fields) => ({
    tool_calls: [{ id, type: "function", function: { name, arguments: input }, ...fields }],
  }),
  // Gemini's signature stands here when it is reached through this format.
  fieldsOf({ tool_calls: calls }) {
    const { id: _id, type: _type, function: _function, index: _index, ...fields } = asRecord(asArray(calls)[0]);
    return fields;
  },
  writeResult: ({ id }, content) => ({ role: "tool", tool_call_id: id, content }),

  usageOf({ usage }) {
    if (!isRecord(usage)) return undefined;
    const details = asRecord(usage.prompt_tokens_details);
    return {
      inputTokens: count(usage.prompt_tokens),
      outputTokens: count(usage.completion_tokens),
      cacheReadTokens: count(details.cached_tokens ?? usage.prompt_cache_hit_tokens),
      cacheWriteTokens: count(details.cache_write_tokens ?? usage.cache_creation_input_tokens),
    };
  },
  piecesIn: (answer) => splitCalls(asRecord(choiceIn(answer).message)),
  withPieces(answer, { pieces, gaveUp }) {
    const [message] = chatMessages.entriesOf(pieces);
    return { ...answer, choices: [{ ...choiceIn(answer), message, ...(gaveUp && { finish_reason: "stop" }) }] };
  },
  splicer,
  errorEvent: (message, code) => ({ error: { message, type: "server_error", code } }),
};
