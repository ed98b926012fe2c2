import { AwsV4Signer } from "aws4fetch";
import type { HeaderMap } from "../http/header-map.ts";
import type { Bytes, HttpRequest } from "../http/message.ts";

/** A signature covers the host and the body, so the client's is void upstream and the gateway signs anew. */
export interface AwsCredentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
  /** By default, the one in the upstream's host name, or else the one that the client signed for. */
  readonly region?: string;
}

export interface Signature {
  readonly accessKeyId: string;
  readonly region: string;
  readonly service: string;
  readonly headerNames: readonly string[];
  readonly digest: string;
}

const BODY_HASH = "x-amz-content-sha256";
const SIGNED =
  /^AWS4-HMAC-SHA256 Credential=(\S+)\/\d{8}\/([\w-]+)\/([\w-]+)\/aws4_request, ?SignedHeaders=([\w:;-]+), ?Signature=(\w+)$/;
const REGION_IN_HOST = /\.([a-z]{2}(?:-[a-z]+)+-\d)\./;
/** As Amazon allows. */
const LONGEST_SKEW_MS = 15 * 60_000;

export function readSignature(headers: HeaderMap): Signature | undefined {
  const [, accessKeyId, region = "", service = "", names = "", digest = ""] =
    SIGNED.exec(headers.get("authorization") ?? "") ?? [];
  return accessKeyId ? { accessKeyId, region, service, headerNames: names.split(";"), digest } : undefined;
}

/** Gives hex digits. */
export type Sha256 = (bytes: Bytes) => Promise<string>;

export async function sha256(bytes: Bytes): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** What the client's signature would be, had it been made lately and with the gateway's own credentials. */
export async function expectedDigest(
  request: HttpRequest,
  signature: Signature,
  aws: AwsCredentials,
): Promise<string | undefined> {
  const { headerNames, region, service } = signature;
  const datetime = request.headers.get("x-amz-date") ?? "";
  const time = Date.parse(datetime.replace(/^(....)(..)(..T..)(..)(..)Z$/, "$1-$2-$3:$4:$5Z"));
  if (!(Math.abs(Date.now() - time) < LONGEST_SKEW_MS) || !headerNames.includes(BODY_HASH)) return undefined;
  const { method, url } = request;
  const signer = new AwsV4Signer({ method, url, ...aws, region, service, datetime });
  // Over HTTP/2, Amazon's SDK signs `:authority` in the place of `host`.
  const valueIn = (name: string): string =>
    /^(?:host|:authority)$/.test(name) ? new URL(url).host : (request.headers.get(name) ?? "");
  signer.signedHeaders = headerNames.join(";");
  signer.canonicalHeaders = headerNames.map((name) => `${name}:${valueIn(name).replace(/\s+/g, " ")}`).join("\n");
  signer.headers.set(BODY_HASH, valueIn(BODY_HASH));
  return signer.signature();
}

/** A signature vouches for the body's hash alone, so that has to be checked too. */
export async function matchesSignedHash(headers: HeaderMap, body: Bytes): Promise<boolean> {
  return headers.get(BODY_HASH) === (await sha256(body));
}

export async function sign(
  request: { readonly method: string; readonly url: string; readonly headers: HeaderMap; readonly body: Bytes },
  aws: AwsCredentials,
  clients: Signature | undefined,
): Promise<HeaderMap> {
  const { method, url, body } = request;
  const region = aws.region ?? REGION_IN_HOST.exec(new URL(url).host)?.[1] ?? clients?.region;
  const service = clients?.service.startsWith("bedrock") ? clients.service : "bedrock";
  const headers = new Map(request.headers);
  for (const name of ["authorization", "x-amz-date", "x-amz-security-token"]) headers.delete(name);
  headers.set(BODY_HASH, await sha256(body));
  // Whatever lies between the gateway and Amazon may change the other headers.
  const own = [...headers].filter(([name]) => name.startsWith("x-amz"));
  const signed = await new AwsV4Signer({ method, url, headers: own, ...aws, region, service }).sign();
  for (const [name, value] of signed.headers) headers.set(name, value);
  return headers;
}
