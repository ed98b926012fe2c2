import { ContextLedgerError } from "../errors.ts";
import type { HeaderMap } from "../http/header-map.ts";
import type { HttpRequest } from "../http/message.ts";
import { type AwsCredentials, expectedDigest, readSignature, type Sha256, sha256 } from "./aws.ts";
import type { Provider } from "./routes.ts";

export const TOKEN_HEADER = "x-context-ledger-token";

const KEY_HEADERS = ["x-api-key", "authorization", "x-goog-api-key", "api-key"] as const;
/** Where any upstream may take a key, as a header or in the query. */
const KEY_NAME = /(?:key|token|auth|authorization|secret|password)$/i;
/** Such a key or token changes within a conversation, which would then never be found again. */
const PER_REQUEST_NAME = /(?:^|[-_])(?:idempotency|request|page|cache|[cx]srf|oidc|\w*captcha)[-_]?(?:key|token)$/i;
const USUAL_KEY_HEADER: Partial<Record<Provider, string>> = { anthropic: "x-api-key", gemini: "x-goog-api-key" };

export interface Credentials {
  readonly token?: string;
  readonly apiKey?: string;
  readonly aws?: AwsCredentials;
}

interface Call {
  readonly request: HttpRequest;
  readonly url: URL;
  readonly provider: Provider;
}

/** `signature`: the client signed with the gateway's own AWS credentials, and its body has yet to be checked. */
export type Admission = "open" | "token" | "signature";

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

/** A key as its header holds it. A browser gives it as a password, and an AWS client as its access key's id. */
function keyIn(headers: HeaderMap, name: string): string | undefined {
  const value = headers.get(name);
  if (name !== "authorization" || value === undefined) return value;
  const basic = /^basic +((?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=)?)$/i.exec(value)?.[1];
  return basic
    ? atob(basic).replace(/^[^:]*:/, "")
    : (readSignature(headers)?.accessKeyId ?? value.replace(/^bearer +/i, ""));
}

/** The header that holds the token. Only where no key has to go upstream may it stand in a key's place. */
export function findToken(
  { request: { headers }, url }: Call,
  token: string,
  standsForKey: boolean,
): string | undefined {
  const names = standsForKey ? [...KEY_HEADERS, TOKEN_HEADER] : [TOKEN_HEADER];
  const isInUrl = standsForKey && isSecret(url.searchParams.get("key"), token);
  return names.find((name) => isSecret(keyIn(headers, name), token)) ?? (isInUrl ? TOKEN_HEADER : undefined);
}

/** The credentials with which the gateway would sign this call. */
export function signsFor({ apiKey, aws }: Credentials, { provider, request }: Call): AwsCredentials | undefined {
  return !apiKey && (provider === "bedrock" || readSignature(request.headers)) ? aws : undefined;
}

/** Whether the client may use the gateway. It takes the token out of `headers` and the URL, and puts the gateway's key in. */
export async function admit(credentials: Credentials, call: Call, headers: HeaderMap): Promise<Admission | undefined> {
  const { apiKey, token } = credentials;
  const aws = signsFor(credentials, call);
  headers.delete(TOKEN_HEADER);
  const signature = readSignature(headers);
  const carrier = token && findToken(call, token, Boolean(apiKey ?? aws));
  if (!carrier) {
    if (!aws || !signature) return token ? undefined : "open";
    const expected = await expectedDigest(call.request, signature, aws);
    return expected && isSecret(signature.digest, expected) ? "signature" : undefined;
  }
  if (!apiKey && !aws) return "token";
  for (const name of KEY_HEADERS) headers.delete(name);
  // Deleting spells the whole query anew, even where there is nothing to delete.
  if (call.url.searchParams.has("key")) call.url.searchParams.delete("key");
  const name = carrier === TOKEN_HEADER ? (USUAL_KEY_HEADER[call.provider] ?? "authorization") : carrier;
  if (apiKey) headers.set(name, name === "authorization" ? `Bearer ${apiKey}` : apiKey);
  return "token";
}

/** Stands for the keys that a client presented. Nothing that is kept for one caller serves another. */
export function callerOf({ headers, url }: HttpRequest, upstream = "", hash: Sha256 = sha256): Promise<string> {
  // A signature is new with each request, and its scope with each day.
  const signer = readSignature(headers)?.accessKeyId;
  const query = new URL(url).searchParams;
  const presigner = query.get("X-Amz-Credential")?.split("/", 1)[0];
  const keys = [...headers, ...query]
    .filter(([name]) => KEY_NAME.test(name) && !PER_REQUEST_NAME.test(name))
    .map(([name, value]) => `${name}=${(name === "authorization" && signer) || value}`);
  // Cookies change too often to go by, unless nothing else says who this is.
  if (keys.length === 0 && !presigner) keys.push(headers.get("cookie") ?? "");
  return hash(new TextEncoder().encode(JSON.stringify([upstream, presigner, keys.sort()])));
}

/** Takes the same time wherever the two differ. */
function isSecret(presented: string | null | undefined, secret: string): boolean {
  if (!presented) return false;
  let difference = presented.length ^ secret.length;
  for (let at = 0; at < presented.length; at++)
    difference |= presented.charCodeAt(at) ^ secret.charCodeAt(at % secret.length);
  return difference === 0;
}
