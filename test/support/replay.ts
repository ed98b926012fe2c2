import type { RequestFormatName } from "../../src/transcript/transcript.ts";
import type { Turn } from "./conversation.ts";
import { signatureAfter, validate } from "./providers/validate.ts";
import { type Json, type RequestOptions, toRequest } from "./requests.ts";

/**
 * Plays a conversation as an agent loop does. Before each step, `rewrite` gets the full history and gives what
 * is sent. The mock provider checks that, and signs the step's thinking for it. Gives the history as signed.
 */
export function replay(
  format: RequestFormatName,
  turns: readonly Turn[],
  rewrite: (request: Json) => Json,
  options: RequestOptions = {},
): Turn[] {
  const history: Turn[] = [];
  for (const turn of turns) {
    if (turn.role === "user") {
      history.push(turn);
      continue;
    }
    const sent = rewrite(toRequest(format, history, options));
    const [problem] = validate(format, sent);
    if (problem) throw new Error(`The provider refused the request before turn ${history.length}: ${problem}`);
    history.push({ ...turn, signature: turn.thinking && signatureAfter(format, sent) });
  }
  return history;
}
