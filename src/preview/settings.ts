import type { Options } from "../options.ts";

/** `packet` and `compact` are the commands of those names. The other two are what a summarising model is given. */
export const MODES = ["packet", "compact", "augment", "replace"] as const;
export type Mode = (typeof MODES)[number];

/** The options that JSON can hold. */
export type PlainOptions = Omit<Options, "tokenizer" | "fogSink"> & { readonly tokenizer?: string };

/** All that the result depends on, besides the conversation. */
export interface Settings {
  readonly options: PlainOptions;
  readonly mode: Mode;
  /** The compaction happens after this many messages. */
  readonly cut: number;
}

/** How the `preview` command tells the page what to open. A static host serves an empty one. */
export interface Launch {
  readonly fileName?: string;
  readonly options?: PlainOptions;
}

export const LAUNCH_PATH = "launch.json";
export const ENCODING_PATH = "encoding.json";
export const CONVERSATION_PATH = "conversation";

/** Nothing inline, nothing from elsewhere, and nowhere else to send anything. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
