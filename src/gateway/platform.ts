import type { HttpRequest, HttpResponse } from "../http/message.ts";
import { fromResponse, toRequestInit } from "../http/web.ts";
import { type Sha256, sha256 } from "./aws.ts";
import type { Schedule } from "./instance.ts";
import type { Fetch } from "./options.ts";

/**
 * Calls upstream as `fetch` does, decoding the answer, and follows no redirect.
 * @param onSent May be called once a body of bytes has left.
 */
export type Transport = (request: HttpRequest, onSent?: () => void) => Promise<HttpResponse>;

/** What a runtime may do in a better way of its own. */
export interface Platform {
  readonly transport: Transport;
  readonly sha256: Sha256;
  readonly schedule?: Schedule;
}

export function webPlatform(ownFetch: Fetch | undefined): Platform {
  const transport: Transport = async (request) =>
    fromResponse(await (ownFetch ?? fetch)(request.url, { ...toRequestInit(request), redirect: "manual" }));
  return { transport, sha256 };
}
