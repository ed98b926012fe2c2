import { asArray, asRecord, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { chatMessages, merge, splitCalls } from "./chat-message.ts";
import { append, asRecords, count, type Dialect, type Piece, type Splice, type Turn } from "./dialect.ts";

function choiceIn(answer: JsonRecord): JsonRecord {
  return asRecord(asArray(answer.choices)[0]);
}

function splicer(turn: Turn): Splice {
  let words: Piece | undefined;
  const calls = new Map<unknown, { id: unknown; called: Piece; index: number | undefined }>();
  let shownCalls = 0;
  let id: unknown;

  /** A call's first delta has its id and name. Some servers give every call the index 0. */
  function follow(delta: JsonRecord): JsonRecord[] {
    const { index: given, ...fields } = delta;
    let call = calls.get(given);
    if (call && (!delta.id || delta.id === call.id))
      append(call.called, "arguments", asRecord(delta.function).arguments);
    else {
      const called = { arguments: "", ...asRecord(delta.function) };
      const isShown = turn.add({ tool_calls: [{ ...fields, function: called }] }) !== undefined;
      call = { id: delta.id, called, index: isShown ? shownCalls++ : undefined };
      calls.set(given, call);
    }
    if (call.index === undefined) return [];
    const isShifted = turn.hasRecalled && call.index !== given;
    return [isShifted ? { ...delta, index: call.index } : delta];
  }

  return (given) => {
    id ??= given.id || undefined;
    // OpenAI's client starts a new answer at a new id.
    const event = turn.isResumed ? { ...given, id } : given;
    const choice = choiceIn(event);
    if (!isRecord(choice.delta) && !choice.finish_reason) return [event];
    const chunk = (delta: JsonRecord, finish_reason: unknown = null): JsonRecord => ({
      ...event,
      choices: [{ ...choice, delta, finish_reason }],
    });
    const { tool_calls: deltas, ...rest } = asRecord(choice.delta);
    if (!words) {
      words = {};
      turn.add(words);
    }
    merge(words, rest);
    const shown = asRecords(deltas).flatMap(follow);
    const delta = shown.length > 0 ? { ...rest, tool_calls: shown } : rest;
    const added = choice.finish_reason ? turn.end() : undefined;
    if (!added && !turn.continues) {
      const isSame = asArray(deltas).every((each, at) => each === shown[at]);
      return [isSame ? event : chunk(delta, choice.finish_reason)];
    }
    words = undefined;
    calls.clear();
    const events = [delta, ...(added ? [added] : [])].map((each) => ({ ...chunk(each), usage: undefined }));
    return turn.continues ? events : [...events, chunk({}, turn.gaveUp ? "stop" : choice.finish_reason)];
  };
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
  rulesOutMarks: (head) => (asRecord(head.response_format).type ?? "text") !== "text",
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
