import { fileSink } from "#fog-file";
import { ContextLedgerError } from "../errors.ts";
import type { FogRow, FogSink } from "../fog-sink.ts";
import { readTranscript } from "../input/read.ts";
import type { Options } from "../options.ts";
import { asRecord, asString } from "../transcript/json.ts";
import { partText } from "../transcript/pointer.ts";
import type { Message, Transcript } from "../transcript/transcript.ts";
import { type Checkpoint, findCheckpoints, packetIn, withCuts } from "./checkpoints.ts";
import { hashOf } from "./hash.ts";
import { keepRecent } from "./recent.ts";
import { rowOf } from "./row.ts";
import { DEFAULT_WINDOW_STEPS, findSightings, tallyOf } from "./sightings.ts";
import { readSteps } from "./steps.ts";

/** A compaction to be recorded. Indexes count the transcript's messages. */
export interface Compaction {
  readonly transcript: Transcript;
  /** The length of the history when it happened. */
  readonly at: number;
  /** The loop's earlier moves of the cut, which the history doesn't show. */
  readonly earlier?: readonly { readonly at: number }[];
  /** Whether an earlier request made it, so that a sink has probably had it already. */
  readonly isStanding?: boolean;
}

const fileSinks = new Map<string, FogSink>();
const offered = new WeakMap<FogSink, Map<string, true>>();
/** A packet doesn't say how many messages were kept after it, and an earlier row has counted those. */
const tailLengths = new Map<string, number>();

export function keepsLedger({ fogLedgerPath, fogSink }: Options): boolean {
  return fogLedgerPath !== undefined || fogSink !== undefined;
}

/** For callers that carry on from the rewritten request, so that their rows add up too. */
export function noteTail(opening: string, length: number): void {
  const packet = packetIn({ role: "user", parts: [{ type: "text", text: opening }], position: {} });
  if (packet !== undefined) keepRecent(tailLengths, hashOf([packet]), length);
}

function afterNotedTail(checkpoint: Checkpoint, messages: readonly Message[]): Checkpoint {
  const packet = packetIn(messages[checkpoint.at] as Message);
  const length = packet === undefined ? undefined : tailLengths.get(hashOf([packet]));
  if (length === undefined) return checkpoint;
  const at = checkpoint.at + 1 + length;
  return { at, windowStart: at };
}

/** System messages stay out of it, since hosts vary them from one request to the next. */
function compactionHash(messages: readonly Message[], from: number, at: number): string {
  const spoken = (message: Message): boolean => message.role !== "system";
  const before = messages.slice(0, from).filter(spoken);
  const parts = before
    .slice(0, 1)
    .concat(messages.slice(from, at).filter(spoken))
    .flatMap((message) => message.parts.filter(({ type }) => type !== "thinking"));
  const texts = parts.flatMap((part) => (part.type === "call" ? [part.id, partText(part)] : [partText(part)]));
  return hashOf([String(before.length)].concat(texts));
}

function sinksOf({ fogLedgerPath: path, fogSink }: Options): FogSink[] {
  const file = path === undefined ? undefined : (fileSinks.get(path) ?? keepRecent(fileSinks, path, fileSink(path)));
  return [file, fogSink].filter((sink) => sink !== undefined);
}

/** A sink's own message could quote anything, so only its code or its name is shown. */
function logFailure(error: unknown): void {
  const { code, name } = asRecord(error);
  const cause = error instanceof ContextLedgerError ? error.message : (asString(code) ?? asString(name) ?? "unknown");
  console.warn(`context-ledger: a row was not written to the fog ledger (${cause})`);
}

async function offer(sink: FogSink, row: FogRow, compactionId: string): Promise<void> {
  const known = offered.get(sink) ?? new Map<string, true>();
  offered.set(sink, known);
  keepRecent(known, compactionId, true);
  await sink({ ...row }, compactionId);
}

async function writeRow({ transcript, at, earlier = [], isStanding }: Compaction, options: Options): Promise<void> {
  const messages = transcript.messages.slice(0, at);
  const shown = findCheckpoints(messages).map((checkpoint) => afterNotedTail(checkpoint, messages));
  const checkpoints = withCuts(shown, earlier);
  const from = checkpoints.at(-1)?.at ?? 0;
  const compactionId = compactionHash(messages, Math.min(from, at - 1), at);
  const sinks = sinksOf(options).filter((sink) => !(isStanding && offered.get(sink)?.has(compactionId)));
  if (sinks.length === 0) return;

  const sightings = findSightings({ ...transcript, messages }, checkpoints, options);
  const covered = sightings.filter(({ message }) => message >= from);
  const row = rowOf(tallyOf(covered, 1, DEFAULT_WINDOW_STEPS), options.fogSignals ?? false);
  await Promise.all(sinks.map((sink) => offer(sink, row, compactionId).catch(logFailure)));
}

/** Hands one row to each sink before it returns. The promise says when they are done, and never rejects. */
export async function record(describe: () => Compaction, options: Options): Promise<void> {
  if (!keepsLedger(options)) return;
  try {
    await writeRow(describe(), options);
  } catch (error) {
    logFailure(error);
  }
}

/** Records a compaction that a host made itself, from the whole history just before it or just after it. */
export function recordCompaction(input: unknown, options: Options): Promise<void> {
  return record(() => {
    const transcript = readTranscript(input);
    const newest = findCheckpoints(transcript.messages).at(-1);
    const lastStep = readSteps(transcript).at(-1)?.message ?? -1;
    return { transcript, at: newest && newest.windowStart > lastStep ? newest.at : transcript.messages.length };
  }, options);
}
