import { parseWith } from "../options.ts";
import { matchesSignedHash, readSignature, sign } from "./aws.ts";
import { type Body, type Bytes, readUpTo } from "./body.ts";
import { brokenOff, type Call, identify, refuse } from "./call.ts";
import { type Admission, admit, callerOf, signsFor, TOKEN_HEADER } from "./credentials.ts";
import { exchange } from "./exchange.ts";
import { clientHeaders, upstreamHeaders } from "./headers.ts";
import { createInstance, type Schedule } from "./instance.ts";
import { type Fetch, type GatewayOptions, gatewayOptionsSchema } from "./options.ts";
import { answerOwn, type Site } from "./own-routes.ts";
import { type Answer, logWhenEnded, PASSED, type Report, reportHeaders } from "./report.ts";
import { Meter } from "./savings/meter.ts";
import { targetOf, type Upstream, upstreamsOf } from "./upstream.ts";

export interface Gateway {
  /** Needs no `this`, and never rejects. */
  readonly fetch: (request: Request) => Promise<Response>;
}

interface Setup extends Site {
  readonly fetch: Fetch;
}

/** A proxy that compacts conversations on their way to a provider. It keeps nothing that a later request needs. */
export function createGateway(options: GatewayOptions): Gateway {
  return createScheduledGateway(options);
}

export function createScheduledGateway(options: GatewayOptions, schedule?: Schedule): Gateway {
  const parsed = parseWith(gatewayOptionsSchema, options);
  const { upstream, upstreams: named, token, apiKey, aws, fetch: ownFetch, fogRows, prices, ...rest } = parsed;
  const upstreams = upstreamsOf({ upstream, upstreams: named, token, apiKey, aws });
  const instance = createInstance(rest, schedule);
  const meter = new Meter(prices);
  const setup: Setup = { instance, meter, token, fogRows, fetch: (url, init) => (ownFetch ?? fetch)(url, init) };

  return {
    async fetch(request) {
      const started = performance.now();
      const call = identify(request, upstreams);
      const answer = await respond(call, setup).catch((error: unknown) => brokenOff(call, error));
      for (const [name, value] of reportHeaders(answer.report)) answer.response.headers.set(name, value);
      logWhenEnded(answer, { route: call.name, upstream: call.upstream?.name }, started, (entry) => {
        meter.add(entry);
        instance.log(entry);
      });
      return answer.response;
    },
  };
}

async function respond(call: Call, setup: Setup): Promise<Answer> {
  const { request, url, path, upstream } = call;
  const own = await answerOwn(call, setup);
  if (own) return own;
  const headers = upstreamHeaders(request.headers);
  const admission = await admit(upstream ?? setup, call, headers);
  if (!admission) {
    const place = upstream?.apiKey ? "as the API key" : `in the header ${TOKEN_HEADER}`;
    const signature = upstream?.aws ? ", or a request signed with its own AWS credentials" : "";
    return refuse(call, 401, "unauthorized", `The context-ledger gateway needs its token, ${place}${signature}`);
  }
  if (!upstream)
    return refuse(call, 404, "not-found", "The path begins with the name of none of this gateway's upstreams");
  if (/websocket/i.test(request.headers.get("upgrade") ?? ""))
    return refuse(call, 426, "websocket", "The context-ledger gateway takes no WebSocket. Use HTTP");
  const target = targetOf(upstream.url, path, url.search);
  if (target === undefined) return refuse(call, 400, "bad-path", "The path has an encoded .. segment");
  return forward(call, { upstream, target, headers, admission }, setup);
}

interface Way {
  readonly upstream: Upstream;
  readonly target: string;
  readonly headers: Headers;
  readonly admission: Admission;
}

async function forward(call: Call, { upstream, target, headers, admission }: Way, setup: Setup): Promise<Answer> {
  const { request, route, path } = call;
  const { method, signal } = request;
  const aws = admission === "open" ? undefined : signsFor(upstream, call);
  const vouchesFor = async (body: Bytes): Promise<boolean> =>
    admission !== "signature" || matchesSignedHash(request.headers, body);
  const forged = (): Answer => refuse(call, 401, "unauthorized", "The body is not the one that was signed");
  let broken: Report["broken"];

  async function send(body: Body | null, given: Headers, onSent?: () => void): Promise<Response> {
    try {
      const bytes = body instanceof Uint8Array ? body : new Uint8Array();
      const signed =
        aws && (await sign({ method, url: target, headers: given, body: bytes }, aws, readSignature(request.headers)));
      const init = {
        method,
        headers: signed ?? given,
        body,
        signal,
        onSent,
        redirect: "manual",
        duplex: "half",
      } as const;
      const response = await setup.fetch(target, init);
      const { status, statusText } = response;
      return new Response(response.body, { status, statusText, headers: clientHeaders(response) });
    } catch (error) {
      const failure = brokenOff(call, error);
      broken = failure.report.broken;
      return failure.response;
    }
  }

  if (route) {
    const caller = await callerOf(request.headers, new URL(request.url), upstream.name);
    const incoming = { route, path, caller, headers, body: request.body, signal, vouchesFor: aws && vouchesFor };
    const answer = await exchange(incoming, setup.instance, send);
    return broken ? { ...answer, report: { ...answer.report, broken } } : answer;
  }
  // A signature needs the whole body.
  const body = aws ? await readUpTo(request, setup.instance.settings.maxBodyBytes) : request.body;
  if (body && "replay" in body)
    return body.discard().then(() => refuse(call, 400, "too-large", "The body is too large to sign"));
  if (body instanceof Uint8Array && !(await vouchesFor(body))) return forged();
  return { response: await send(request.body && body, headers), report: { ...PASSED, broken } };
}
