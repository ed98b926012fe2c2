import { ContextLedgerError } from "../errors.ts";

/** URL parsing has resolved every plain `..`. These are left, for a server that decodes before it resolves. */
const HIDDEN_PARENT = /(?:\/|%2f|%5c)(?:\.|%2e){2}(?:$|\/|%2f|%5c|;)/i;
const TRAILING_VERSION = /\/v\d\w*$/;

/** The messages leave the URL out, since it may hold a key. */
export function parseUpstream(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") throw invalid("an http or https URL");
  if (url.username || url.password) throw invalid("a URL without a name or password");
  return url;
}

/**
 * The request's path and query, under the upstream's. They are assigned to a copy of its URL and never resolved
 * against it, so the host can't change. Nothing where the path tries to climb out.
 */
export function targetOf(upstream: URL, { pathname, search }: URL): string | undefined {
  if (HIDDEN_PARENT.test(pathname)) return undefined;
  const base = upstream.pathname.replace(/\/$/, "");
  // OpenAI's base URL ends in /v1 and Anthropic's doesn't, so it is often given on both sides.
  const version = TRAILING_VERSION.exec(base)?.[0];
  const target = new URL(upstream);
  target.pathname = base + (version && pathname.startsWith(`${version}/`) ? pathname.slice(version.length) : pathname);
  target.search = [upstream.search.slice(1), search.slice(1)].filter(Boolean).join("&");
  return target.href;
}

function invalid(expected: string): ContextLedgerError {
  return new ContextLedgerError("invalid-option", `Invalid option "upstream": expected ${expected}`);
}
