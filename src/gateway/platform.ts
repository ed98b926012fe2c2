import { type HttpRequest, type HttpResponse, readerOf } from "../http/message.ts";
import { fromResponse, toRequestInit } from "../http/web.ts";
import { type Sha256, sha256 } from "./aws.ts";
import { untilHangUp } from "./hang-up.ts";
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
  async function call(request: HttpRequest): Promise<HttpResponse> {
    const init = { ...toRequestInit(request), redirect: "manual" as const };
    const response = fromResponse(await (ownFetch ?? fetch)(request.url, init));
    // A host's own `fetch` may have ignored the signal.
    if (request.signal.aborted) await readerOf(response.body).cancel();
    return response;
  }
  return { transport: (request) => untilHangUp(call(request), request.signal), sha256 };
}
