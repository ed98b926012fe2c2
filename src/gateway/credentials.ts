import { ContextLedgerError } from "../errors.ts";
import type { Provider } from "./routes.ts";

export const TOKEN_HEADER = "x-context-ledger-token";

const KEY_HEADERS = ["x-api-key", "authorization", "x-goog-api-key", "api-key"] as const;
const USUAL_KEY_HEADER = { anthropic: "x-api-key", openai: "authorization", gemini: "x-goog-api-key" } as const;

export interface Credentials {
  readonly apiKey?: string;
  readonly token?: string;
}

export function checkCredentials({ apiKey, token }: Credentials): void {
  if (apiKey !== undefined && token === undefined) {
    const message = 'The option "apiKey" needs a "token", or anyone who reaches the gateway could spend the key';
    throw new ContextLedgerError("invalid-option", message);
  }
  for (const [name, value] of Object.entries({ apiKey, token })) {
    if (value === undefined || /^[!-~]+$/.test(value)) continue;
    throw new ContextLedgerError("invalid-option", `Invalid option "${name}": expected visible ASCII, with no spaces`);
  }
}

/**
 * Whether the client may use the gateway. It takes the token out of `headers` and `url`, and puts the gateway's
 * key in. With a key of its own the gateway takes the token wherever a client would put an API key.
 */
export function admit({ apiKey, token }: Credentials, provider: Provider, headers: Headers, url: URL): boolean {
  const presented = headers.get(TOKEN_HEADER);
  headers.delete(TOKEN_HEADER);
  if (token === undefined) return true;
  if (apiKey === undefined) return isToken(presented, token);

  const carrier = KEY_HEADERS.find((name) => isToken(headers.get(name)?.replace(/^bearer +/i, ""), token));
  if (!carrier && !isToken(presented, token) && !isToken(url.searchParams.get("key"), token)) return false;
  for (const name of KEY_HEADERS) headers.delete(name);
  // Deleting spells the whole query anew, even where there is nothing to delete.
  if (url.searchParams.has("key")) url.searchParams.delete("key");
  const name = carrier ?? USUAL_KEY_HEADER[provider];
  headers.set(name, name === "authorization" ? `Bearer ${apiKey}` : apiKey);
  return true;
}

/** Takes the same time wherever the two differ. */
function isToken(presented: string | null | undefined, token: string): boolean {
  if (!presented) return false;
  let difference = presented.length ^ token.length;
  for (let at = 0; at < presented.length; at++)
    difference |= presented.charCodeAt(at) ^ token.charCodeAt(at % token.length);
  return difference === 0;
}
