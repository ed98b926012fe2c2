import { asRecord } from "../../transcript/json.ts";
import { chatMessages, merge, splitCalls } from "./chat-message.ts";
import { count, type Dialect, type Piece, type Splice, type Turn } from "./dialect.ts";

/** A call comes whole, in one line. */
function splicer(turn: Turn): Splice {
  let words: Piece | undefined;
  return (event) => {
    const [rest = {}, ...calls] = splitCalls(asRecord(event.message));
    if (!words) {
      words = {};
      turn.add(words);
    }
    merge(words, rest);
    const shown = calls.filter((call) => turn.add(call) !== undefined);
    const added = event.done ? turn.end() : undefined;
    if (!added && !turn.continues && shown.length === calls.length) return [event];
    const [message] = chatMessages.entriesOf([rest, ...shown, added ?? {}]);
    if (!turn.continues) return [{ ...event, message }];
    words = undefined;
    return [{ model: event.model, created_at: event.created_at, message, done: false }];
  };
}

/** Ollama's own `/api/chat`. */
export const ollama: Dialect = {
  ...chatMessages,
  forcesCall: () => false,
  writeCall: ({ id, name, input }) => ({ tool_calls: [{ ...(id && { id }), function: { name, arguments: input } }] }),
  writeResult: ({ id, name }, content) => ({ role: "tool", tool_name: name, ...(id && { tool_call_id: id }), content }),

  usageOf({ done, prompt_eval_count: input, eval_count: output }) {
    if (!done) return undefined;
    return { inputTokens: count(input), outputTokens: count(output), cacheReadTokens: 0, cacheWriteTokens: 0 };
  },
  piecesIn: (answer) => splitCalls(asRecord(answer.message)),
  withPieces: (answer, { pieces }) => ({ ...answer, message: chatMessages.entriesOf(pieces)[0] }),
  splicer,
  errorEvent: (error) => ({ error }),
};
