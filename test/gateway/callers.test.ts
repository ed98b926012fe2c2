import { expect, it } from "vitest";
import { PATHS, shortRequest } from "./support/bodies.ts";
import { stubbedGateway } from "./support/stub.ts";

type Presented = { readonly query?: string; readonly headers?: Record<string, string> };

const inHeader =
  (name: string, spell = (key: string) => key) =>
  (key: string) => ({ headers: { [name]: spell(key) } });
const inQuery = (name: string) => (key: string) => ({ query: `${name}=${key}` });
let requests = 0;
const signed = (key: string) =>
  `AWS4-HMAC-SHA256 Credential=${key}/20270102/us-east-1/bedrock/aws4_request, SignedHeaders=host, Signature=${++requests}`;

// A conversation's id, like all that is cached or learned, is the caller's own.
it.each<[string, (key: string) => Presented]>([
  ["x-api-key", inHeader("x-api-key")],
  ["x-goog-api-key", inHeader("x-goog-api-key")],
  ["api-key", inHeader("api-key")],
  ["Azure's API Management", inHeader("ocp-apim-subscription-key")],
  ["a bearer token", inHeader("authorization", (key) => `Bearer ${key}`)],
  ["a password", inHeader("authorization", (key) => `Basic ${btoa(`:${key}`)}`)],
  ["a user name", inHeader("authorization", (key) => `Basic ${btoa(`${key}:`)}`)],
  ["an AWS signature", inHeader("authorization", signed)],
  ["?key", inQuery("key")],
  ["?$key", inQuery("%24key")],
  ...["access_token", "oauth_token", "token", "api-key", "api_key", "apiKey", "Subscription-Key"].map(
    (name): [string, (key: string) => Presented] => [`?${name}`, inQuery(name)],
  ),
  ...["apikey", "x-router-api-key", "x-router-virtual-key", "x-auth-token", "x-router-authorization"].map(
    (name): [string, (key: string) => Presented] => [name, inHeader(name)],
  ),
  ...[
    "router-auth",
    "x-router-key",
    "x-requests-api-key",
    "x-homepage-key",
    "x-router-token",
    "x-client-secret",
    "cookie",
  ].map((name): [string, (key: string) => Presented] => [name, inHeader(name)]),
  [
    "a router's key beside the placeholder that an SDK needs, and new cookies",
    (key) => ({ headers: { authorization: "Bearer none", "router-auth": key, cookie: `seen=${++requests}` } }),
  ],
  ["a presigned URL", (key) => inQuery("X-Amz-Credential")(`${key}%2F2027010${++requests}`)],
])("callers are told apart by %s, and by nothing that changes with each request", async (_way, present) => {
  const { post, log } = stubbedGateway();
  for (const [at, key] of ["one", "two", "one"].entries()) {
    const { query = "", headers } = present(key);
    const path = `${PATHS["openai-chat"]}?idempotency_key=${at}&${query}`;
    const passing = ["idempotency-key", "x-request-token", "x-csrf-token", "x-host-oidc-token"].map((name) => [
      name,
      `${at}`,
    ]);
    await post(shortRequest("openai-chat"), path, { ...headers, ...Object.fromEntries(passing) });
  }
  const ids = log.map(({ conversation }) => conversation);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 1, 0]);
});
