import { parseWith } from "../options.ts";
import type { Body } from "./body.ts";
import { brokenOff, type Call, identify, refuse } from "./call.ts";
import { admit, type Credentials, checkCredentials, TOKEN_HEADER } from "./credentials.ts";
import { exchange } from "./exchange.ts";
import { clientHeaders, upstreamHeaders } from "./headers.ts";
import { type Fetch, type FogRows, type GatewayOptions, gatewayOptionsSchema } from "./options.ts";
import { preview } from "./preview.ts";
import { type Answer, logEntry, type Report, reportHeaders } from "./report.ts";
import { type Settings, settle } from "./settings.ts";
import { parseUpstream, targetOf } from "./upstream.ts";

export interface Gateway {
  /** Needs no `this`, and never rejects. */
  readonly fetch: (request: Request) => Promise<Response>;
}

interface Setup {
  readonly settings: Settings;
  readonly upstream: URL;
  readonly credentials: Credentials;
  readonly fetch: Fetch;
  readonly fogRows?: FogRows;
}

const PASSED: Report = { status: "passed" };

/** A proxy to one upstream that compacts the conversations on their way. It keeps nothing that a later request needs. */
export function createGateway(options: GatewayOptions): Gateway {
  const { upstream, apiKey, token, fetch: ownFetch, fogRows, ...rest } = parseWith(gatewayOptionsSchema, options);
  checkCredentials({ apiKey, token });
  const setup: Setup = {
    settings: settle(rest),
    upstream: parseUpstream(upstream),
    credentials: { apiKey, token },
    fetch: (url, init) => (ownFetch ?? fetch)(url, init),
    fogRows,
  };

  return {
    async fetch(request) {
      const started = performance.now();
      const call = identify(request);
      const answer = await respond(call, setup).catch((error: unknown) => brokenOff(call, error));
      for (const [name, value] of reportHeaders(answer.report)) answer.response.headers.set(name, value);
      setup.settings.log(logEntry(call.name, answer, started));
      return answer.response;
    },
  };
}

async function respond(call: Call, setup: Setup): Promise<Answer> {
  const { request, url, name, provider } = call;
  if (name === "health") return { response: Response.json({ status: "ok" }), report: PASSED };

  const headers = upstreamHeaders(request.headers);
  if (!admit(setup.credentials, provider, headers, url)) {
    const place = setup.credentials.apiKey ? "as the API key" : `in the header ${TOKEN_HEADER}`;
    return refuse(call, 401, "unauthorized", `The context-ledger gateway needs its token, ${place}`);
  }
  if (/websocket/i.test(request.headers.get("upgrade") ?? ""))
    return refuse(call, 426, "websocket", "The context-ledger gateway takes no WebSocket. Use HTTP");
  if (name === "preview") return preview(call, setup.settings);
  if (name === "fog") return readFogLedger(call, setup);
  const target = targetOf(setup.upstream, url);
  if (target === undefined) return refuse(call, 400, "bad-path", "The path has an encoded .. segment");
  return forward(call, target, headers, setup);
}

async function readFogLedger(call: Call, { fogRows, credentials }: Setup): Promise<Answer> {
  if (fogRows === undefined) return refuse(call, 404, "not-found", "This gateway serves no fog ledger");
  if (credentials.token === undefined)
    return refuse(call, 401, "unauthorized", "The fog ledger is served only by a gateway that has a token");
  try {
    const headers = { "content-type": "application/jsonl", "cache-control": "no-store" };
    return { response: new Response(await fogRows(), { headers }), report: PASSED };
  } catch {
    return refuse(call, 500, "internal-error", "The fog ledger can't be read");
  }
}

async function forward(call: Call, target: string, headers: Headers, setup: Setup): Promise<Answer> {
  const { request, route } = call;
  let broken: Report["broken"];

  async function send(body: Body | null, sentHeaders: Headers): Promise<Response> {
    const { method, signal } = request;
    const init = { method, headers: sentHeaders, body, signal, redirect: "manual", duplex: "half" } as const;
    try {
      const response = await setup.fetch(target, init);
      const { status, statusText } = response;
      return new Response(response.body, { status, statusText, headers: clientHeaders(response) });
    } catch (error) {
      const failure = brokenOff(call, error);
      broken = failure.report.broken;
      return failure.response;
    }
  }

  const { response, report } = route
    ? await exchange({ route, headers, body: request.body }, setup.settings, send)
    : { response: await send(request.body, headers), report: PASSED };
  return { response, report: { ...report, broken } };
}
