import type { HttpRequest } from "../http/message.ts";
import { type ErrorStatus, providerError } from "./provider-errors.ts";
import { type Answer, type LogEntry, type Reason, routeName } from "./report.ts";
import { findOwnRoute, findRoute, guessProvider, type Provider, type Route } from "./routes.ts";
import { BrokenUpload } from "./upload.ts";
import type { Upstream } from "./upstream.ts";

/** A request to the gateway, with what its path and headers say about it. */
export interface Call {
  readonly request: HttpRequest;
  readonly url: URL;
  readonly upstream?: Upstream;
  /** Without the upstream's name. */
  readonly path: string;
  readonly name: LogEntry["route"];
  readonly route?: Route;
  readonly provider: Provider;
}

export function identify(request: HttpRequest, upstreams: readonly Upstream[]): Call {
  const url = new URL(request.url);
  const own = findOwnRoute(url.pathname);
  const whole = own?.rest ?? url.pathname;
  const upstream = upstreams.find(({ name }) => name === undefined || `${whole}/`.startsWith(`/${name}/`));
  const path = upstream?.name ? whole.slice(upstream.name.length + 1) : whole;
  const route = findRoute(request.method, path);
  const provider = route?.provider ?? guessProvider(request.headers, url);
  return { request, url, upstream, path, name: own?.name ?? routeName(route), route, provider };
}

export function refuse({ provider }: Call, status: ErrorStatus, reason: Reason, message: string): Answer {
  return { response: providerError(provider, status, message), report: { status: "refused", reason } };
}

export function hungUp(provider: Provider): Answer {
  const response = providerError(provider, 499, "The client hung up");
  return { response, report: { status: "failed", broken: "hung-up" } };
}

/** An error's message can hold the URL and so a key. Its code, such as ECONNREFUSED, can't. */
export function brokenOff({ request, provider }: Call, error: unknown): Answer {
  if (request.signal.aborted || error instanceof BrokenUpload) return hungUp(provider);
  const { code, cause } = Object(error);
  const detail = /^[A-Z_]{4,48}$/.exec(code ?? cause?.code ?? "")?.[0];
  const message = `The context-ledger gateway got no answer from its upstream${detail ? ` (${detail})` : ""}`;
  return { response: providerError(provider, 502, message), report: { status: "failed", broken: "unreachable" } };
}
