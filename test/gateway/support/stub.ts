import { createGateway, type GatewayOptions, type LogEntry } from "../../../src/gateway/index.ts";
import { LIMITS, PATHS } from "./bodies.ts";

/** A gateway whose upstream is a function, so that no socket is opened. */
export function stubbedGateway(options: Partial<GatewayOptions> = {}, answer = (_count: number) => Response.json({})) {
  const sent: { url: string; headers: Record<string, string>; text: string }[] = [];
  const log: LogEntry[] = [];
  const gateway = createGateway({
    upstream: "http://upstream.invalid",
    ...LIMITS,
    log: (entry) => log.push(entry),
    async fetch(url, { headers, body }) {
      sent.push({ url, headers: Object.fromEntries(new Headers(headers)), text: await new Response(body).text() });
      return answer(sent.length);
    },
    ...options,
  });
  const call = (path: string, init?: RequestInit) => gateway.fetch(new Request(`http://gateway.invalid${path}`, init));
  const post = (body: unknown, path = PATHS.anthropic, headers = {}) =>
    call(path, { method: "POST", headers, body: JSON.stringify(body) });
  return { call, post, sent, log };
}

export const staleThinking = () =>
  Response.json(
    { type: "error", error: { message: "messages.1.content.0: Invalid `signature` in `thinking` block" } },
    { status: 400, headers: { "x-refusal": "1" } },
  );
