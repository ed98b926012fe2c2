import type { HeaderMap } from "../http/header-map.ts";
import { type Body, type Bytes, type Handler, type HttpResponse, hasValidStatus, readerOf } from "../http/message.ts";
import { toFetchHandler } from "../http/web.ts";
import { parseWith } from "../options.ts";
import { matchesSignedHash, readSignature, sign } from "./aws.ts";
import { readUpTo } from "./body.ts";
import { brokenOff, type Call, identify, refuse } from "./call.ts";
import { type Admission, admit, callerOf, signsFor, TOKEN_HEADER } from "./credentials.ts";
import { BUSY, exchange } from "./exchange.ts";
import { forClient, upstreamHeaders } from "./headers.ts";
import { createInstance } from "./instance.ts";
import { type GatewayOptions, gatewayOptionsSchema } from "./options.ts";
import { answerOwn, type Site } from "./own-routes.ts";
import { type Platform, webPlatform } from "./platform.ts";
import { type Answer, addReportHeaders, logWhenEnded, PASSED, type Report } from "./report.ts";
import { Meter } from "./savings/meter.ts";
import { targetOf, type Upstream, upstreamsOf } from "./upstream.ts";

export interface Gateway {
  /** Needs no `this`, and never rejects. */
  readonly fetch: (request: Request) => Promise<Response>;
}

interface Setup extends Site {
  readonly platform: Platform;
}

/** A proxy that compacts conversations on their way to a provider. It keeps nothing that a later request needs. */
export function createGateway(options: GatewayOptions): Gateway {
  return { fetch: toFetchHandler(createHandler(options)) };
}

export function createHandler(options: GatewayOptions, given?: Platform): Handler {
  const parsed = parseWith(gatewayOptionsSchema, options);
  const { upstream, upstreams: named, token, apiKey, aws, fetch: ownFetch, fogRows, prices, ...rest } = parsed;
  const platform = given ?? webPlatform(ownFetch);
  const upstreams = upstreamsOf({ upstream, upstreams: named, token, apiKey, aws });
  const instance = createInstance(rest, platform.schedule);
  const meter = new Meter(prices);
  const setup: Setup = { instance, meter, token, fogRows, platform };

  return async (request) => {
    const started = performance.now();
    const call = identify(request, upstreams);
    const answer = await respond(call, setup).catch((error: unknown) => brokenOff(call, error));
    addReportHeaders(answer);
    logWhenEnded(answer, { route: call.name, upstream: call.upstream?.name }, started, (entry) => {
      meter.add(entry);
      instance.log(entry);
    });
    return answer.response;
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
  readonly headers: HeaderMap;
  readonly admission: Admission;
}

async function forward(call: Call, { upstream, target, headers, admission }: Way, setup: Setup): Promise<Answer> {
  const { request, route, path } = call;
  const { method, signal } = request;
  const { transport, sha256 } = setup.platform;
  const aws = admission === "open" ? undefined : signsFor(upstream, call);
  const vouchesFor = async (body: Bytes): Promise<boolean> =>
    admission !== "signature" || matchesSignedHash(request.headers, body);
  const forged = (): Answer => refuse(call, 401, "unauthorized", "The body is not the one that was signed");
  let broken: Report["broken"];

  async function send(body: Body | null, given: HeaderMap, onSent?: () => void): Promise<HttpResponse> {
    try {
      const bytes = body instanceof Uint8Array ? body : new Uint8Array();
      const signed =
        aws && (await sign({ method, url: target, headers: given, body: bytes }, aws, readSignature(request.headers)));
      const response = await transport({ method, url: target, headers: signed ?? given, body, signal }, onSent);
      if (hasValidStatus(response)) return forClient(response);
      await readerOf(response.body).cancel();
      throw new RangeError("The status is none of HTTP's");
    } catch (error) {
      const failure = brokenOff(call, error);
      broken = failure.report.broken;
      return failure.response;
    }
  }

  if (route) {
    const caller = await callerOf(request, upstream.name, sha256);
    const incoming = { route, path, caller, headers, body: request.body, signal, vouchesFor: aws && vouchesFor };
    const answer = await exchange(incoming, setup.instance, send);
    return broken ? { ...answer, report: { ...answer.report, broken } } : answer;
  }
  async function pass(body: Body | null): Promise<Answer> {
    const response = await send(request.body && body, headers);
    return { response, report: { ...PASSED, broken } };
  }
  if (!aws) return pass(request.body);

  // A signature needs the whole body.
  const { memory, settings } = setup.instance;
  const lease = memory.lease(signal);
  try {
    const body = await readUpTo(request, settings.maxBodyBytes, lease.cover);
    if (!("replay" in body)) return (await vouchesFor(body)) ? await pass(body) : forged();
    lease.release();
    await body.discard();
    return body.size > settings.maxBodyBytes
      ? refuse(call, 400, "too-large", "The body is too large to sign")
      : refuse(call, 503, "busy", BUSY);
  } finally {
    lease.release();
  }
}
