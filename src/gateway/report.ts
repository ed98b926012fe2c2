import type { CompactStatus } from "../compact/finish.ts";
import { ContextLedgerError, type ErrorCode } from "../errors.ts";
import type { FogRow } from "../fog-sink.ts";
import type { HttpResponse } from "../http/message.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";
import type { Refusal } from "./refusals.ts";
import type { OwnRoute, Route } from "./routes.ts";
import type { Usage } from "./savings/usage.ts";

/**
 * `restored`: nothing was cut, but the history was made the one that the model saw. `failed`: forwarded as it came,
 * though it should have been read. `refused`: answered without calling upstream.
 */
export type Status = CompactStatus | "restored" | "passed" | "shadow" | "failed" | "refused";

export type Reason =
  | CompactStatus
  | "restored"
  | ErrorCode
  | "hidden-history"
  | "system-and-tools"
  | "newest-step"
  | "unsupported-encoding"
  | "malformed-encoding"
  | "malformed-json"
  | "internal-error"
  | "too-large"
  | "unauthorized"
  | "bad-path"
  | "not-found"
  | "busy"
  | "websocket";

/** What became of a request. But for the model's name, each value is a number, a hash or a word of our own. */
export interface Report {
  readonly status: Status;
  readonly reason?: Reason;
  readonly model?: string;
  /** A hash of the caller and the opening messages. */
  readonly conversation?: string;
  readonly tokensBefore?: number;
  readonly tokensAfter?: number;
  /** Whether this request moved the cut, and so starts a new prompt cache. */
  readonly movedCut?: boolean;
  readonly bytesBefore?: number;
  readonly bytesAfter?: number;
  readonly compactMs?: number;
  /** Whether upstream refused it and it was sent again, and what for. */
  readonly retried?: boolean;
  readonly retriedFor?: Refusal["kind"];
  readonly recalls?: number;
  readonly wroteNote?: boolean;
  /** As the provider counted it, over all calls. */
  readonly usage?: Usage;
  /** Each call's, where recalls took more than one. */
  readonly calls?: readonly Usage[];
  /** The agent's errors since the cut before, on a request that moves the cut. */
  readonly fog?: FogRow;
  /** Why no whole answer came from upstream. */
  readonly broken?: "unreachable" | "broke-off" | "hung-up";
}

export interface LogEntry extends Report {
  readonly time: string;
  readonly route: RequestFormatName | "count-tokens" | OwnRoute | "other";
  /** The name of a named upstream. */
  readonly upstream?: string;
  readonly httpStatus: number;
  /** Until a model's answer ended, or any other began. */
  readonly totalMs: number;
}

export interface Answer {
  readonly response: HttpResponse;
  readonly report: Report;
  /** The whole report, where the answer is a stream that has yet to end. */
  readonly ended?: Promise<Report>;
}

export const PASSED: Report = { status: "passed" };

export function reasonFor(error: unknown): Reason {
  return error instanceof ContextLedgerError ? error.code : "internal-error";
}

export function addReportHeaders({ response, report }: Answer): void {
  const { status, reason, tokensBefore, tokensAfter, retried } = report;
  const fields = { status, reason, "tokens-before": tokensBefore, "tokens-after": tokensAfter, retried };
  for (const [name, value] of Object.entries(fields))
    if (value !== undefined) response.headers.set(`x-context-ledger-${name}`, String(value));
}

export function routeName(route: Route | undefined): LogEntry["route"] {
  return route?.asks === "count" ? "count-tokens" : (route?.format ?? "other");
}

export function logWhenEnded(
  { response, report, ended }: Answer,
  place: Pick<LogEntry, "route" | "upstream">,
  started: number,
  log: (entry: LogEntry) => void,
): void {
  const write = (whole: Report): void =>
    log({ time: new Date().toISOString(), ...place, httpStatus: response.status, ...whole, totalMs: since(started) });
  if (ended) void ended.then(write);
  else write(report);
}

export function since(started: number): number {
  return Math.round((performance.now() - started) * 10) / 10;
}
