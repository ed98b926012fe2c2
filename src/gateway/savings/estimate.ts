import { modelFacts } from "../../models/models.ts";
import type { LogEntry } from "../report.ts";
import type { Usage } from "./usage.ts";

/** Providers keep a prefix for five minutes, or for an hour where that is paid for. */
const CACHE_LIFE_MS = 5 * 60_000;
const LONG_CACHE_LIFE_MS = 60 * 60_000;
/** A harness compacts by itself near the end of its window, and starts again from a fraction of it. */
const FULL_SHARE = 0.9;
const RESTART_SHARE = 0.15;

/** A conversation's last call, as it was estimated. */
export interface Earlier {
  readonly time: number;
  readonly inputTokens: number;
  readonly wasCached: boolean;
  readonly cacheLifeMs: number;
}

/** What the client's own compactions would have left. Their calls aren't charged, which counts against the gateway. */
function withinWindow(tokens: number, model: string | undefined, leastWindow: number): number {
  const full = Math.max(leastWindow, (modelFacts(model).window ?? Number.POSITIVE_INFINITY) * FULL_SHARE);
  return tokens <= full ? tokens : full * RESTART_SHARE + ((tokens - full) % (full * (1 - RESTART_SHARE)));
}

/** A call of another size, of which so much is read from the cache. The rest is billed as the real call's rest was. */
function resized(real: Usage, inputTokens: number, readTokens: number): Usage {
  const cacheReadTokens = Math.max(0, Math.min(inputTokens, readTokens));
  const scale = (inputTokens - cacheReadTokens) / Math.max(1, real.inputTokens - real.cacheReadTokens);
  const cacheWriteHourTokens = (real.cacheWriteHourTokens ?? 0) * scale;
  return {
    ...real,
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens: real.cacheWriteTokens * scale,
    cacheWriteHourTokens,
  };
}

/**
 * The one call that would have been made without the gateway or, in shadow mode, with it. Its input is the real one
 * scaled by our two counts. Without the gateway no cut breaks the cache, and nothing is recalled.
 */
export function otherCall(
  entry: LogEntry,
  usage: Usage,
  earlier: Earlier | undefined,
): { usage: Usage; later: Earlier } {
  const { tokensBefore = 1, tokensAfter = 1, movedCut, retried, calls = [usage] } = entry;
  const real = { ...(calls[0] ?? usage), outputTokens: (calls.at(-1) ?? usage).outputTokens };
  const isShadow = entry.status === "shadow";
  const scaled = real.inputTokens * (isShadow ? tokensAfter / tokensBefore : tokensBefore / tokensAfter);
  const inputTokens =
    tokensBefore === tokensAfter ? real.inputTokens : Math.round(withinWindow(scaled, entry.model, real.inputTokens));

  const time = Date.parse(entry.time);
  const isWarm = earlier?.wasCached === true && time - earlier.time < earlier.cacheLifeMs;
  let read = real.cacheReadTokens > 0 ? inputTokens - (real.inputTokens - real.cacheReadTokens) : 0;
  if (movedCut && isShadow) read = 0;
  else if ((movedCut || retried) && !isShadow)
    read = isWarm ? earlier.inputTokens : Math.max(read, real.cacheReadTokens);
  // After a pause only the system prompt and the tools may still be cached.
  else if (earlier && !isWarm && real.cacheReadTokens < real.inputTokens / 2) read = real.cacheReadTokens;

  const wasCached = real.cacheReadTokens + real.cacheWriteTokens > 0 || (isWarm && movedCut === true);
  const cacheLifeMs = real.cacheWriteHourTokens ? LONG_CACHE_LIFE_MS : CACHE_LIFE_MS;
  const isSame = tokensBefore === tokensAfter && !retried;
  return {
    usage: isSame ? real : resized(real, inputTokens, read),
    later: { time, inputTokens, wasCached, cacheLifeMs },
  };
}
