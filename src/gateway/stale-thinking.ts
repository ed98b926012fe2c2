import { stripThinking } from "../compact/thinking.ts";
import { readUpTo } from "./body.ts";
import { openBody, type Payload, payloadOf } from "./open-body.ts";

const LONGEST_ERROR_BYTES = 2 ** 16;
/** Anthropic's ways to say that a thinking block doesn't belong to the conversation before it. */
const STALE_THINKING = /invalid\W+(?:signature|data)\W+in\W+(?:redacted_)?thinking|bound to a different conversation/i;

/** Looks into a 400 answer, and gives back a response that is still unread. */
export async function inspectRefusal(refusal: Response): Promise<{ response: Response; isStale: boolean }> {
  const body = await readUpTo(refusal, LONGEST_ERROR_BYTES);
  const { status, statusText, headers } = refusal;
  const response = new Response("replay" in body ? body.replay() : body, { status, statusText, headers });
  return { response, isStale: !("replay" in body) && STALE_THINKING.test(new TextDecoder().decode(body)) };
}

/** Nothing where the request has no thinking to lose, or can't be read. */
export async function withoutThinking(sent: Payload, mostBytes: number): Promise<Payload | undefined> {
  const body = await openBody(sent, mostBytes);
  if (typeof body === "string" || body.document === undefined) return undefined;
  try {
    const stripped = stripThinking("anthropic", body.document.value);
    return stripped === body.document.value ? undefined : payloadOf(body.document, stripped);
  } catch {
    return undefined;
  }
}
