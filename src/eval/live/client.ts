import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { asArray, asRecord, asString, parseJson } from "../../transcript/json.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
const RETRIED_STATUSES = new Set([429, 500, 502, 503, 529]);
const RETRY_DELAYS_MS = [1000, 4000];
const LONGEST_DELAY_MS = 30_000;

function isEndpoint(value: unknown): boolean {
  if (typeof value !== "string" || !URL.canParse(value)) return false;
  const { protocol, username, password } = new URL(value);
  return /^https?:$/.test(protocol) && username === "" && password === "";
}

export const modelSchema = z.strictObject({
  /** The base of an OpenAI-compatible API, or its chat completions route. */
  url: z.custom<string>(isEndpoint, "expected an http or https URL with no user name or password in it"),
  name: z.optional(z.string().check(z.minLength(1))),
  apiKey: z.optional(z.string()),
  /** How many cases go to the model. 15 by default. */
  cases: z.optional(z.int().check(z.positive())),
  timeoutMs: z.optional(z.int().check(z.positive(), z.lte(2 ** 31 - 1))),
});
export type Model = z.infer<typeof modelSchema>;

function routeOf({ url }: Model): URL {
  const route = new URL(url);
  const base = route.pathname.replace(/\/$/, "") || "/v1";
  route.pathname = base.endsWith("/chat/completions") ? base : `${base}/chat/completions`;
  return route;
}

function modelFailure(cause: string): ContextLedgerError {
  return new ContextLedgerError("model-failure", `The model's endpoint ${cause}`);
}

async function post(model: Model, prompt: string, signal: AbortSignal): Promise<{ response: Response; body: string }> {
  try {
    const response = await fetch(routeOf(model), {
      method: "POST",
      headers: { "content-type": "application/json", ...(model.apiKey && { authorization: `Bearer ${model.apiKey}` }) },
      // Servers disagree on the names of the length and sampling fields, so the prompt alone states the length.
      body: JSON.stringify({ model: model.name, messages: [{ role: "user", content: prompt }] }),
      // The history goes to the address that was given, and to no other.
      redirect: "manual",
      signal,
    });
    return { response, body: await response.text() };
  } catch {
    throw modelFailure(signal.aborted ? "didn't answer in time" : "couldn't be reached");
  }
}

/** One chat completion. An error gives the status alone, since a reply's body may quote the prompt. */
export async function complete(
  model: Model,
  prompt: string,
  signal: AbortSignal = AbortSignal.timeout(model.timeoutMs ?? DEFAULT_TIMEOUT_MS),
): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const { response, body } = await post(model, prompt, signal);
    if (response.ok) {
      const [choice] = asArray(asRecord(parseJson(body)).choices);
      const content = asString(asRecord(asRecord(choice).message).content);
      if (content === undefined) throw modelFailure("gave no chat completion");
      return content;
    }
    const usualDelay = RETRY_DELAYS_MS[attempt];
    if (usualDelay === undefined || !RETRIED_STATUSES.has(response.status)) {
      const hint = model.name === undefined && response.status === 400 ? ", and may need a model's name" : "";
      throw modelFailure(`answered with status ${response.status}${hint}`);
    }
    const asked = Number(response.headers.get("retry-after") ?? Number.NaN) * 1000;
    await new Promise((resolve) => setTimeout(resolve, asked >= 0 ? Math.min(asked, LONGEST_DELAY_MS) : usualDelay));
  }
}
