import { type Scope, writePacket } from "../packet/packet.ts";
import type { Packet, Receipt } from "../packet/receipt.ts";
import type { JsonRecord } from "../transcript/json.ts";
import type { Part, ResultPart } from "../transcript/transcript.ts";
import { applyEdits, type Piece } from "./apply.ts";
import { PART_OVERHEAD, TEXT_OVERHEAD } from "./cost.ts";
import type { CutPoint } from "./cut.ts";
import type { History } from "./history.ts";
import { historyTokensOf, type Job } from "./job.ts";
import { openingOf } from "./opening.ts";
import type { Rendered } from "./rendered.ts";
import type { Place } from "./rereads.ts";
import { shortenResult } from "./shorten.ts";

const MOST_RENDERED = 4;

export interface Rewrite {
  readonly pieces: readonly Piece[];
  readonly tokens: number;
  /** How many entries follow the packet, of those that were there when the cut moved. */
  readonly afterPacket: number;
  /** The piece that holds the packet. */
  readonly packetEntry?: JsonRecord;
}

export function scopeOf(history: History, cut?: CutPoint): Scope {
  const mostStatements = history.bounds?.statements;
  if (!cut) return { cut: 0, mostStatements };
  return {
    mostStatements,
    cut: cut.cut,
    movedAt: cut.at,
    promptDirectory: history.promptDirectory,
    holdsStanding: (message) => history.outline(message).standing.length > 0,
    shortened: new Set(
      cut.shortened.filter(({ message }) => message >= cut.cut).map((place) => partAt(history, place)),
    ),
    standing: cut.load.texts.map(({ start, end, ...place }) => ({ start, end, part: partAt(history, place) })),
  };
}

/** The texts of a cut, and the packet's own receipt, which after a cache hit has to be worked out again. */
export function render(job: Job, cut?: CutPoint): { rendered: Rendered; details: () => Receipt } {
  const { history, options, sums } = job;
  const settings = Object.assign({}, options, { budget: cut?.packetTokens ?? job.limits.budget });
  let packet: Packet | undefined;
  function write(): Packet {
    packet ??= writePacket(history.transcript, settings, scopeOf(history, cut));
    return packet;
  }
  function fresh(): Rendered {
    const { text, tokens, receipt } = write();
    const { engine, policy, warnings, mustPreserveShortened } = receipt;
    return { packet: { text, tokens, engine, policy, warnings, mustPreserveShortened }, results: shortenAll(job, cut) };
  }
  const details = (): Receipt => write().receipt;
  const { cached, format, firstEntry, leading } = history;
  if (!cached || !cut) return { rendered: fresh(), details };

  const carried = cut.load.texts.map(({ message, part, start }) => [message, part, start]);
  const shape = [format.name, firstEntry, leading, cut.at, cut.cut, cut.shortened, carried, sums.counter];
  const key = JSON.stringify([shape, history.promptDirectory, { ...settings, tokenizer: undefined }]);
  const own = cached.rendered.find((each) => each.key === key) ?? { key, covers: cut.at - firstEntry, value: fresh() };
  // One from before this cut's first kept message is of a cut that has moved on since.
  const others = cached.rendered.filter((each) => each !== own && each.covers > cut.cut - firstEntry);
  cached.rendered = [own, ...others].slice(0, MOST_RENDERED);
  return { rendered: own.value, details };
}

function shortenAll(job: Job, cut: CutPoint | undefined): Rendered["results"] {
  const { history, sums, options } = job;
  return (cut?.shortened ?? []).map(({ message, part, tokens, outputs, fixedTokens = 0 }) => {
    const reread = sums.rereads.get(message)?.find((each) => each.part === part && each.previous < (cut?.cut ?? 0));
    const whole = textAt(history, reread?.original ?? { message, part });
    const text = shortenResult(whole, fixedTokens + tokens - PART_OVERHEAD, sums.count, options.recallTool, outputs);
    return { text, tokens: PART_OVERHEAD + sums.count(text) - fixedTokens };
  });
}

/** The request with its requests for a note and, where there is a cut, with the packet in place of all before it. */
export function rewriteRequest(job: Job, made?: { cut: CutPoint; rendered: Rendered }): Rewrite {
  const { history, sums, preambleTokens } = job;
  const { noteRequests = [], tokensSinceMove = 0 } = job.plan;
  const added = preambleTokens + (noteRequests.length && noteRequests.length * sums.noteRequest());
  if (!made) {
    const pieces = applyEdits(history, { opening: [], results: [], noteRequests });
    return { pieces, tokens: added + historyTokensOf(job), afterPacket: 0 };
  }

  const { cut, rendered } = made;
  const restored = [...sums.rereads.values()]
    .flat()
    .filter(({ message, previous }) => previous < cut.cut && message >= cut.cut);
  const results = restored.map((reread) => ({ ...reread, text: textAt(history, reread.original) })) as (Place & {
    text: string;
  })[];
  let tokens = added + TEXT_OVERHEAD + rendered.packet.tokens + cut.keptTokens + tokensSinceMove;
  for (const [at, place] of cut.shortened.entries()) {
    const shortened = rendered.results[at] as Rendered["results"][number];
    results.push({ ...place, text: shortened.text });
    tokens -= place.tokens - shortened.tokens;
  }
  const { upToPacket, after } = openingOf(history, cut, rendered.packet.text);
  const pieces = applyEdits(history, { cut, opening: upToPacket.concat(after), results, noteRequests });
  const afterPacket = after.length + cut.opener.length + cut.at - cut.cut;
  return { pieces, tokens, afterPacket, packetEntry: upToPacket.at(-1) };
}

function partAt(history: History, { message, part }: Place): Part {
  return history.message(message).parts[part] as Part;
}

function textAt(history: History, place: Place): string {
  return (partAt(history, place) as ResultPart).text;
}
