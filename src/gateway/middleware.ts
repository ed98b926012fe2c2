import type { Context, MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import type { RouterRoute } from "hono/types";
import { emptyResponse } from "../http/message.ts";
import { fromHeaders, fromResponse, fromStream, toRequestInit, toResponse } from "../http/web.ts";
import { parseWith } from "../options.ts";
import { asNumber, asRecord } from "../transcript/json.ts";
import { hungUp } from "./call.ts";
import type { Send } from "./calls.ts";
import { callerOf } from "./credentials.ts";
import { exchange } from "./exchange.ts";
import { withoutHopByHop } from "./headers.ts";
import { createInstance } from "./instance.ts";
import { type MiddlewareOptions, middlewareOptionsSchema } from "./options.ts";
import { type Answer, addReportHeaders, logWhenEnded, reasonFor, routeName } from "./report.ts";
import { findRoute } from "./routes.ts";
import { BrokenUpload } from "./upload.ts";

/**
 * For a Hono application that has its own proxy. The handlers after this one see the compacted request, and keep
 * charge of upstreams and keys. Any call that carries no conversation goes by untouched.
 */
export function compactionMiddleware(options?: MiddlewareOptions): MiddlewareHandler {
  const instance = createInstance(parseWith(middlewareOptionsSchema, options));

  return async function compaction(context, next) {
    const route = findRoute(context.req.method, context.req.path);
    if (route === undefined) return next();
    const started = performance.now();
    const { raw, routeIndex, path } = context.req;
    // An earlier handler may have read the body, which Hono then keeps.
    const stream = raw.bodyUsed ? (await context.req.blob()).stream() : raw.body;
    const { method, url, signal } = raw;
    const request = { method, url, signal, headers: fromHeaders(raw.headers), body: fromStream(stream) };
    // The answer is read here, for its recalls, so no later handler may compress it.
    request.headers.set("accept-encoding", "identity");
    const earlierHeaders = new Headers(context.newResponse(null).headers);
    const inScope = captureScope();
    let isRetry = false;
    let hasAnswer = false;
    let thrown: { error: unknown } | undefined;

    const send: Send = async (body, headers) => {
      context.req.raw = new Request(url, toRequestInit({ ...request, headers, body }));
      context.req.bodyCache = {};
      try {
        await (isRetry ? inScope(() => runAgain(context, routeIndex + 1, earlierHeaders)) : next());
      } catch (error) {
        if (!isRetry || hasAnswer || signal.aborted) throw error;
        // The exchange ends as it does on a failed call, so its report keeps what the earlier calls cost.
        thrown = { error };
        return emptyResponse(statusOf(error));
      }
      isRetry = true;
      return withoutHopByHop(fromResponse(context.res));
    };
    const log = (answer: Answer): void => logWhenEnded(answer, { route: routeName(route) }, started, instance.log);
    const incoming = { ...request, route, path, caller: await callerOf(request, path) };
    const answer = await exchange(incoming, instance, send).catch((error: unknown) => {
      // The host's own handler of errors gives the answer.
      if (signal.aborted || error instanceof BrokenUpload) log(hungUp(route.provider));
      else log({ response: emptyResponse(500), report: { status: "failed", reason: reasonFor(error) } });
      throw error instanceof BrokenUpload ? error.cause : error;
    });
    hasAnswer = true;
    if (thrown) {
      log(answer);
      throw thrown.error;
    }
    addReportHeaders(answer);
    if (context.finalized) context.res = undefined;
    context.res = toResponse(answer.response);
    log(answer);
  };
}

/** A stream's later rounds run as it is read, where the host's `AsyncLocalStorage` would have lost the request. */
function captureScope(): (work: () => Promise<void>) => Promise<void> {
  const hooks = globalThis.process?.getBuiltinModule?.("async_hooks");
  return hooks?.AsyncLocalStorage.snapshot() ?? ((work) => work());
}

/** A middleware can't see what `onError` makes of an error, but Hono's `HTTPException` has a status. */
function statusOf(error: unknown): number {
  const status = asNumber(asRecord(error).status) ?? 0;
  return status >= 400 && status < 600 ? status : 500;
}

/** Hono lets `next` be called only once, so the retry walks the remaining handlers itself. */
async function runAgain(context: Context, firstIndex: number, earlierHeaders: Headers): Promise<void> {
  // Setting a response merges in the headers of the one before it, and the refusal's have to go.
  context.res = undefined;
  context.res = new Response(null, { headers: earlierHeaders });
  context.finalized = false;
  context.error = undefined;
  // The helper reads only its own copy's requests, and Hono 4 has another for CommonJS. Hono 5 has no such field.
  const routes = (context.req as { matchedRoutes?: RouterRoute[] }).matchedRoutes ?? matchedRoutes(context);

  async function dispatch(index: number): Promise<void> {
    const route = routes[index];
    if (route) context.req.routeIndex = index;
    const response = await (route ? route.handler(context, () => dispatch(index + 1)) : context.notFound());
    if (response && !context.finalized) context.res = response;
  }
  await dispatch(firstIndex);
}
