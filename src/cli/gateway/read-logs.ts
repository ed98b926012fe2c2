import { createReadStream } from "node:fs";
import * as z from "zod/mini";
import type { LogEntry } from "../../gateway/report.ts";
import { Decoder } from "../../input/decode.ts";
import { unpack } from "../../input/gzip.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";
import { asArray, asRecord, parseJson } from "../../transcript/json.ts";

const OPENING = /\{\s*"time"\s*:/g;
const LONGEST_LINE = 2 ** 20;

const count = z.number().check(z.gte(0));
/** A collector may write it again in its own zone. Without a zone, the day is unknown. */
const time = z.pipe(
  z.string().check(z.refine((text) => /^\d{4}-.*(?:Z|[+-]\d\d:?\d\d)$/.test(text) && Date.parse(text) > 0)),
  z.transform((text: string) => new Date(text).toISOString()),
);
const usage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
  cacheWriteHourTokens: z.optional(count),
});
const fog = z.object({
  post_steps: count,
  post_error_steps: count,
  baseline_steps: count,
  baseline_error_steps: count,
});

/** What the report reads. Logs are kept for years, so a key that it doesn't know is passed over. */
const entrySchema = z.object({
  time,
  route: z.string(),
  status: z.string(),
  httpStatus: count,
  ...z.partial(
    z.object({
      model: z.string(),
      conversation: z.string(),
      tokensBefore: z.number().check(z.positive()),
      tokensAfter: z.number().check(z.positive()),
      movedCut: z.boolean(),
      retried: z.boolean(),
      wroteNote: z.boolean(),
      recalls: count,
      usage,
      calls: z.array(usage),
      fog,
    }),
  ).shape,
});

export interface GatewayLog {
  readonly entries: LogEntry[];
  /** Lines that begin as an entry does, and are none. */
  readonly damaged: number;
}

async function* linesOf(path: string): AsyncGenerator<string> {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* path === "-" ? process.stdin : createReadStream(path);
    } catch (error) {
      throw unreadableFile(error);
    }
  }
  const decoder = new Decoder();
  let rest = "";
  for await (const chunk of unpack(chunks())) {
    const lines = (rest + decoder.write(chunk)).split(/\r\n?|\n/);
    rest = (lines.pop() ?? "").slice(-LONGEST_LINE);
    yield* lines;
  }
  yield rest + decoder.end();
}

/** A collector puts a prefix before the line, or the line into a field: Docker's `log`, journald's `MESSAGE`. */
function entryTextIn(line: string): string | undefined {
  const whole = asRecord(parseJson(line));
  if ("httpStatus" in whole) return line;
  const wrapped = Object.values(whole).flatMap((value) => (Array.isArray(value) ? asArray(value) : [value]));
  const text =
    wrapped.find((value): value is string => typeof value === "string" && value.includes('"httpStatus"')) ?? line;
  const start = [...text.matchAll(OPENING)].at(-1)?.index;
  return start === undefined || (text === line && wrapped.length > 0)
    ? undefined
    : text.slice(start, text.lastIndexOf("}") + 1);
}

/** Reads a gateway's log, gzipped or not. `-` is standard input. */
export async function readGatewayLog(path: string): Promise<GatewayLog> {
  const entries: LogEntry[] = [];
  let damaged = 0;
  try {
    for await (const line of linesOf(path)) {
      const text = entryTextIn(line);
      const entry = text === undefined ? undefined : entrySchema.safeParse(parseJson(text));
      if (entry?.success) entries.push(entry.data as LogEntry);
      else if (entry) damaged++;
    }
  } catch (error) {
    throw placed(error, path === "-" ? "standard input" : path);
  }
  return { entries, damaged };
}
