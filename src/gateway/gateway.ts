import { parseWith } from "../options.ts";
import type { Body } from "./body.ts";
import { admit, type Credentials, checkCredentials, TOKEN_HEADER } from "./credentials.ts";
import { exchange } from "./exchange.ts";
import { clientHeaders, upstreamHeaders } from "./headers.ts";
import { type Fetch, type GatewayOptions, gatewayOptionsSchema } from "./options.ts";
import { preview } from "./preview.ts";
import { providerError } from "./provider-errors.ts";
import { type Answer, type LogEntry, logEntry, type Reason, reportHeaders, routeName } from "./report.ts";
import { findRoute, guessProvider, type Provider, type Route } from "./routes.ts";
import { type Settings, settle } from "./settings.ts";
import { parseUpstream, targetOf } from "./upstream.ts";

const HEALTH_PATH = "/context-ledger/health";
const PREVIEW_PATH = "/context-ledger/preview";

export interface Gateway {
  /** Needs no `this`, and never rejects. */
  readonly fetch: (request: Request) => Promise<Response>;
}

interface Setup {
  readonly settings: Settings;
  readonly upstream: URL;
  readonly credentials: Credentials;
  readonly fetch: Fetch;
}

interface Call {
  readonly request: Request;
  readonly url: URL;
  readonly name: LogEntry["route"];
  readonly route?: Route;
  readonly provider: Provider;
}

/** A proxy to one upstream that compacts the conversations on their way. It keeps nothing that a later request needs. */
export function createGateway(options: GatewayOptions): Gateway {
  const { upstream, apiKey, token, fetch: ownFetch, ...rest } = parseWith(gatewayOptionsSchema, options);
  checkCredentials({ apiKey, token });
  const setup: Setup = {
    settings: settle(rest),
    upstream: parseUpstream(upstream),
    credentials: { apiKey, token },
    fetch: (url, init) => (ownFetch ?? fetch)(url, init),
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

function identify(request: Request): Call {
  const url = new URL(request.url);
  const { pathname } = url;
  const isPreview = pathname === PREVIEW_PATH || pathname.startsWith(`${PREVIEW_PATH}/`);
  const route = findRoute(request.method, isPreview ? pathname.slice(PREVIEW_PATH.length) : pathname);
  const name = isPreview ? "preview" : pathname === HEALTH_PATH ? "health" : routeName(route);
  return { request, url, name, route, provider: route?.provider ?? guessProvider(request.headers, url) };
}

async function respond(call: Call, setup: Setup): Promise<Answer> {
  const { request, url, name, route, provider } = call;
  const refuse = (status: 400 | 401 | 426, reason: Reason, message: string): Answer => ({
    response: providerError(provider, status, message),
    report: { status: "refused", reason },
  });
  if (name === "health") return { response: Response.json({ status: "ok" }), report: { status: "passed" } };

  const headers = upstreamHeaders(request.headers);
  if (!admit(setup.credentials, provider, headers, url)) {
    const place = setup.credentials.apiKey ? "as the API key" : `in the header ${TOKEN_HEADER}`;
    return refuse(401, "unauthorized", `The context-ledger gateway needs its token, ${place}`);
  }
  if (/websocket/i.test(request.headers.get("upgrade") ?? ""))
    return refuse(426, "websocket", "The context-ledger gateway takes no WebSocket. Use HTTP");
  if (name === "preview") return preview(request, route, provider, setup.settings);
  const target = targetOf(setup.upstream, url);
  if (target === undefined) return refuse(400, "bad-path", "The path has an encoded .. segment");
  return forward(call, target, headers, setup);
}

async function forward(call: Call, target: string, headers: Headers, setup: Setup): Promise<Answer> {
  const { request, route } = call;
  let failure: Answer | undefined;

  async function send(body: Body | null, sentHeaders: Headers): Promise<Response> {
    const { method, signal } = request;
    const init = { method, headers: sentHeaders, body, signal, redirect: "manual", duplex: "half" } as const;
    try {
      const response = await setup.fetch(target, init);
      const { status, statusText } = response;
      return new Response(response.body, { status, statusText, headers: clientHeaders(response) });
    } catch (error) {
      failure = brokenOff(call, error);
      return failure.response;
    }
  }

  const { response, report }: Answer = route
    ? await exchange({ route, headers, body: request.body }, setup.settings, send)
    : { response: await send(request.body, headers), report: { status: "passed" } };
  return { response, report: failure ? { ...report, broken: failure.report.broken } : report };
}

/** An error's message can hold the URL and so a key. Its code, such as ECONNREFUSED, can't. */
function brokenOff({ request, provider }: Call, error: unknown): Answer {
  if (request.signal.aborted)
    return {
      response: providerError(provider, 499, "The client hung up"),
      report: { status: "failed", broken: "hung-up" },
    };
  const { code, cause } = Object(error);
  const detail = /^[A-Z_]{4,48}$/.exec(code ?? cause?.code ?? "")?.[0];
  const message = `The context-ledger gateway got no answer from its upstream${detail ? ` (${detail})` : ""}`;
  return { response: providerError(provider, 502, message), report: { status: "failed", broken: "unreachable" } };
}
