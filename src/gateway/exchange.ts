import { type Bytes, type Message, readerOf } from "../http/message.ts";
import { relay } from "./answers/relay.ts";
import { readUpTo } from "./body.ts";
import { Calls, type Send } from "./calls.ts";
import { ceilingOf } from "./headroom.ts";
import type { Instance } from "./instance.ts";
import type { Job, Prepared, TooLarge } from "./job.ts";
import type { Lease } from "./memory.ts";
import { coverFor, unpackWithRoom } from "./packed.ts";
import { overflowError, providerError } from "./provider-errors.ts";
import type { Answer, Report } from "./report.ts";
import type { Route } from "./routes.ts";
import { StalledUpload, Upload } from "./upload.ts";

export interface Incoming extends Message {
  readonly route: Route;
  readonly path: string;
  readonly caller: string;
  readonly signal: AbortSignal;
  /** Where the gateway signs, and so needs the whole body: whether the client's own signature holds for it. */
  vouchesFor?(body: Bytes): Promise<boolean>;
}

export const BUSY = "The context-ledger gateway is busy. Try again";
const HANG_UP_MS = 20;
const UNMEASURED: Report = { status: "failed", reason: "too-large" };
const UNATTENDED: Report = { status: "failed", reason: "busy" };

function busy({ provider }: Route, message = BUSY): Answer {
  return { response: providerError(provider, 503, message), report: { status: "refused", reason: "busy" } };
}

/** Reads a conversation, compacts it, sends it on and relays the answer. */
export async function exchange(incoming: Incoming, instance: Instance, send: Send): Promise<Answer> {
  const lease = instance.memory.lease(incoming.signal);
  let answer: Answer | undefined;
  try {
    answer = await exchangeWithin(lease, incoming, instance, send);
    return answer;
  } catch (error) {
    if (!(error instanceof StalledUpload)) throw error;
    return busy(incoming.route, "The upload stalled while the context-ledger gateway was busy. Try again");
  } finally {
    if (answer?.ended) void answer.ended.then(lease.release);
    else lease.release();
  }
}

/** Nothing where there is no room to unpack it. */
function prepareWithin(
  lease: Lease,
  job: Job,
  instance: Instance,
  signal: AbortSignal,
): Promise<Prepared | TooLarge | undefined> {
  const { original: payload } = job;
  if (!payload.contentEncoding) return instance.prepare(job, signal);
  return unpackWithRoom(lease, instance.memory, {
    payload,
    mostBytes: ceilingOf(instance.settings.maxBodyBytes),
    within: (mostUnpackedBytes) => instance.prepare({ ...job, mostUnpackedBytes }, signal),
    overflows: (result) => "size" in result,
  });
}

/** In shadow mode nothing is refused: a body that can't be measured goes on as it came. */
async function exchangeWithin(lease: Lease, incoming: Incoming, instance: Instance, send: Send): Promise<Answer> {
  const { route, headers, caller, path, signal } = incoming;
  const { shadow, maxBodyBytes } = instance.settings;
  const overflow = (size: number, mostBytes = maxBodyBytes): Answer => ({
    response: overflowError(route, headers, size, mostBytes),
    report: { status: "refused", reason: "too-large" },
  });

  const body = new Upload(readerOf(incoming.body), signal, () => !shadow && lease.isInTheWay());
  const contentEncoding = headers.get("content-encoding");
  const bytes = await readUpTo({ headers, body }, ceilingOf(maxBodyBytes), coverFor(lease, contentEncoding));
  if ("replay" in bytes) {
    const isTooLarge = bytes.size > ceilingOf(maxBodyBytes);
    const report = isTooLarge ? UNMEASURED : UNATTENDED;
    if (shadow && !incoming.vouchesFor) return { response: await send(bytes.replay(), headers), report };
    lease.release();
    await bytes.discard();
    return isTooLarge ? overflow(bytes.size) : busy(route);
  }

  if (!contentEncoding) lease.hold(bytes.length);
  if ((await incoming.vouchesFor?.(bytes)) === false) {
    const response = providerError(route.provider, 401, "The body is not the one that was signed");
    return { response, report: { status: "refused", reason: "unauthorized" } };
  }
  const original = { bytes, contentEncoding };
  const job = { original, route, caller, lessons: instance.lessons, said: [], rounds: 0 };
  // A client that left while it waited is heard only after its body, which lay unread before that news.
  if (lease.hasWaited()) await new Promise((resolve) => setTimeout(resolve, HANG_UP_MS));
  const prepared = await prepareWithin(lease, job, instance, signal);
  if (!prepared) return shadow ? { response: await send(bytes, headers), report: UNATTENDED } : busy(route);
  if ("size" in prepared && !shadow) return overflow(prepared.size, prepared.mostBytes);
  const first = "size" in prepared ? { payload: original, report: UNMEASURED } : prepared;
  const calls = new Calls(job, first, { instance, headers, signal, lease, send });
  const response = await calls.call();
  if (route.asks === "count" || !calls.isReadable) return { response, report: calls.report };
  const relayed = await relay(response, calls, path, calls.wantsStream, signal);
  return { response: relayed, report: calls.report, ended: calls.ended };
}
