export type ErrorCode =
  | "empty-input"
  | "binary-input"
  | "unrecognised-input"
  | "malformed-input"
  | "unreadable-file"
  | "limit-exceeded"
  | "invalid-option"
  | "not-a-request"
  | "model-failure"
  | "engine-failure";

/** The one error type. Transcripts hold secrets, so a message gives a cause and a position, never the text. */
export class ContextLedgerError extends Error {
  override readonly name: string = "ContextLedgerError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export type WarningCode =
  | "malformed-record"
  | "unknown-record"
  | "unknown-pin"
  | "engine-fallback"
  | "hidden-history"
  | "unknown-window"
  | "unread-prose";

/** Lesser trouble: the rest of the input was used. */
export interface Warning {
  readonly code: WarningCode;
  readonly message: string;
  /** 1-based line of the log, where there is one. */
  readonly line?: number;
}
