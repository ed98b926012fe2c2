import type { CompactStatus } from "../compact/compact.ts";
import { ContextLedgerError, type ErrorCode } from "../errors.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";
import type { OwnRoute, Route } from "./routes.ts";

/** `failed`: forwarded as it came, though it should have been read. `refused`: answered without calling upstream. */
export type Status = CompactStatus | "passed" | "shadow" | "failed" | "refused";

export type Reason =
  | CompactStatus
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
  | "websocket";

/** What became of a request. Each value is a number or a word of our own, so none can hold text or a key. */
export interface Report {
  readonly status: Status;
  readonly reason?: Reason;
  readonly tokensBefore?: number;
  readonly tokensAfter?: number;
  /** Whether this request moved the cut, and so starts a new prompt cache. */
  readonly movedCut?: boolean;
  readonly bytesBefore?: number;
  readonly bytesAfter?: number;
  readonly compactMs?: number;
  /** Whether it was sent a second time, without its thinking. */
  readonly retried?: boolean;
  /** Why no answer came from upstream. */
  readonly broken?: "unreachable" | "hung-up";
}

export interface LogEntry extends Report {
  readonly time: string;
  readonly route: RequestFormatName | "count-tokens" | OwnRoute | "other";
  readonly httpStatus: number;
  /** Until the answer's headers were known. */
  readonly totalMs: number;
}

export interface Answer {
  readonly response: Response;
  readonly report: Report;
}

export function reasonFor(error: unknown): Reason {
  return error instanceof ContextLedgerError ? error.code : "internal-error";
}

export function reportHeaders({ status, reason, tokensBefore, tokensAfter, retried }: Report): [string, string][] {
  const fields = { status, reason, "tokens-before": tokensBefore, "tokens-after": tokensAfter, retried };
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [`x-context-ledger-${name}`, String(value)]);
}

export function routeName(route: Route | undefined): LogEntry["route"] {
  return route?.countsOnly ? "count-tokens" : (route?.format ?? "other");
}

export function logEntry(route: LogEntry["route"], { response, report }: Answer, started: number): LogEntry {
  return { time: new Date().toISOString(), route, httpStatus: response.status, ...report, totalMs: since(started) };
}

export function since(started: number): number {
  return Math.round((performance.now() - started) * 10) / 10;
}
