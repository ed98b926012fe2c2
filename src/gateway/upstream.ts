import { ContextLedgerError } from "../errors.ts";
import { type Credentials, checkCredentials } from "./credentials.ts";
import type { GatewayOptions } from "./options.ts";

/** URL parsing has resolved every plain `..`. These are left, for a server that decodes before it resolves. */
const HIDDEN_PARENT = /(?:\/|%2f|%5c)(?:\.|%2e){2}(?:$|\/|%2f|%5c|;)/i;
const NAME = /^(?!context-ledger$|v\d)[\w-]+$/;
const TRAILING_VERSION = /\/v\d\w*$/;

export interface Upstream extends Credentials {
  readonly name?: string;
  readonly url: URL;
}

export type UpstreamOptions = Pick<GatewayOptions, "upstream" | "upstreams" | "token" | "apiKey" | "aws">;

/** The named ones first. A key belongs to one upstream, and never goes to another. */
export function upstreamsOf({ upstream, upstreams = {}, token, apiKey, aws }: UpstreamOptions): Upstream[] {
  const all: Upstream[] = Object.entries(upstreams).map(([name, given]) => {
    if (!NAME.test(name))
      throw invalid(`upstreams.${name}`, "a name of letters, digits and dashes that is no API version");
    const { url, ...keys } = typeof given === "string" ? { url: given } : given;
    return { name, url: parseUpstream(url, `upstreams.${name}`), token, ...keys };
  });
  if (upstream !== undefined) all.push({ url: parseUpstream(upstream), token, apiKey, aws });
  else if (all.length === 0 || apiKey || aws) throw invalid("upstream", "string");
  all.forEach(checkCredentials);
  return all;
}

/** The messages leave the URL out, since it may hold a key. */
export function parseUpstream(text: string, option = "upstream"): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") throw invalid(option, "an http or https URL");
  if (url.username || url.password) throw invalid(option, "a URL without a name or password");
  return url;
}

/**
 * The request's path and query, under the upstream's. They are assigned to a copy of its URL and never resolved
 * against it, so the host can't change. Nothing where the path tries to climb out.
 */
export function targetOf(upstream: URL, pathname: string, search: string): string | undefined {
  if (HIDDEN_PARENT.test(pathname)) return undefined;
  const base = upstream.pathname.replace(/\/$/, "");
  // OpenAI's base URL ends in /v1 and Anthropic's doesn't, so it is often given on both sides.
  const version = TRAILING_VERSION.exec(base)?.[0];
  const target = new URL(upstream);
  target.pathname = base + (version && pathname.startsWith(`${version}/`) ? pathname.slice(version.length) : pathname);
  target.search = [upstream.search.slice(1), search.slice(1)].filter(Boolean).join("&");
  return target.href;
}

function invalid(option: string, expected: string): ContextLedgerError {
  return new ContextLedgerError("invalid-option", `Invalid option "${option}": expected ${expected}`);
}
