import type { FogRow } from "../fog-sink.ts";
import { asRecord, parseJson } from "../transcript/json.ts";
import { COUNTS, type CountName, emptyTally, SAMPLES_OF, SIGNAL_COUNTS, type Signal, type Tally } from "./counts.ts";

// Ledgers stay on users' disks. A key that this file has once written keeps its name and its meaning, and a
// reader passes over keys that it doesn't know.

const STORED_NAMES = {
  steps: "steps",
  errorSteps: "error_steps",
  userMessages: "user_messages",
  corrections: "corrections",
  repeatedInstructions: "repeated_instructions",
  reads: "reads",
  rereads: "rereads",
  commands: "commands",
  repeatedCommands: "repeated_commands",
} as const satisfies Record<CountName, string>;

const ZONES = ["post", "baseline"] as const;

export function rowOf(tally: Tally, withSignals: boolean): FogRow {
  const { windowSteps, compactions, post, baseline } = tally;
  const signals = (withSignals ? ZONES : []).flatMap((zone) =>
    SIGNAL_COUNTS.map((name) => [`${zone}_${STORED_NAMES[name]}`, tally[zone][name]] as const),
  );
  return {
    window_steps: windowSteps,
    compactions,
    post_steps: post.steps,
    post_error_steps: post.errorSteps,
    baseline_steps: baseline.steps,
    baseline_error_steps: baseline.errorSteps,
    ...Object.fromEntries(signals),
  };
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** The counts in a stored row, or nothing where it is no row or contradicts itself. */
function tallyOfRow(value: unknown): Tally | undefined {
  const row = asRecord(value);
  if (!isCount(row.window_steps) || !isCount(row.compactions)) return undefined;
  const tally = { ...emptyTally(row.window_steps), compactions: row.compactions };
  for (const zone of ZONES) {
    const counts = tally[zone];
    for (const name of COUNTS) {
      const isRequired = name === "steps" || name === "errorSteps";
      const count = row[`${zone}_${STORED_NAMES[name]}`] ?? (isRequired ? undefined : 0);
      if (!isCount(count)) return undefined;
      counts[name] = count;
    }
    if (Object.entries(SAMPLES_OF).some(([signal, of]) => counts[signal as Signal] > counts[of])) return undefined;
  }
  return tally;
}

/** A row with only the keys that we know, or nothing where the value is no row. */
export function parseFogRow(value: unknown): FogRow | undefined {
  const tally = tallyOfRow(value);
  return tally && rowOf(tally, asRecord(value).post_reads !== undefined);
}

export interface LedgerContents {
  readonly tallies: readonly Tally[];
  /** The 1-based lines that were torn, or are no rows. */
  readonly damagedLines: readonly number[];
}

/**
 * Reads JSON Lines, or the JSON array that a database exports. A row that was appended straight after a torn one
 * is saved from the end of their line.
 */
export function readLedger(text: string): LedgerContents {
  const parsed = parseJson(text);
  const lines = Array.isArray(parsed) ? parsed.map((row) => JSON.stringify(row)) : text.split(/\r\n?|\n/);
  const tallies: Tally[] = [];
  const damagedLines: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const whole = tallyOfRow(parseJson(line));
    const tally = whole ?? tallyOfRow(parseJson(line.slice(line.lastIndexOf("{"))));
    if (tally) tallies.push(tally);
    if (!whole) damagedLines.push(index + 1);
  }
  return { tallies, damagedLines };
}
