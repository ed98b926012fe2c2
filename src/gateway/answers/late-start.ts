import type { Chunks, HttpResponse } from "../../http/message.ts";
import type { Dialect, Turn } from "../dialects/dialect.ts";
import { untilHangUp } from "../hang-up.ts";
import { withNewBody } from "../headers.ts";
import { readMark } from "../recall/mark.ts";

/** Takes an error for the whole answer, or gives false where that has begun. */
export type Fail = (error: () => HttpResponse) => boolean;

function hasSpoken({ pieces }: Turn, dialect: Dialect): boolean {
  return pieces.some((piece) => dialect.textOf(piece) !== "" && !readMark(dialect.carrierOf(piece)));
}

/** Keeps a stream's status open while the model has only recalled, so that a later round's error can have its own. */
export async function startLate(
  first: HttpResponse,
  open: (fail: Fail) => Chunks,
  { turn, dialect }: { readonly turn: Turn; readonly dialect: Dialect },
  signal: AbortSignal,
): Promise<HttpResponse> {
  const held: Uint8Array[] = [];
  let failure: HttpResponse | undefined;
  let hasBegun = false;
  const source = open((error) => {
    if (!hasBegun) failure = error();
    return !hasBegun;
  });
  while (!signal.aborted && !hasSpoken(turn, dialect)) {
    const chunk = await untilHangUp(source.read(), signal).catch(() => undefined);
    if (!chunk) break;
    held.push(chunk);
  }
  // The client has no body yet that it could cancel.
  if (signal.aborted) await source.cancel();
  hasBegun = true;
  return (
    failure ?? withNewBody(first, { read: async () => held.shift() ?? source.read(), cancel: () => source.cancel() })
  );
}
