import { writePacket } from "../packet/packet.ts";
import type { Packet } from "../packet/receipt.ts";
import type { Part, ResultPart } from "../transcript/transcript.ts";
import { applyCut } from "./apply.ts";
import { PACKET_OVERHEAD, PART_OVERHEAD } from "./cost.ts";
import type { Crossing } from "./cut.ts";
import type { Job } from "./job.ts";
import type { Outcome, WrittenPacket } from "./receipt.ts";
import { shortenResult } from "./shorten.ts";

/** The packet for a crossing, or with none the receipt of a request that keeps everything. */
export function packetFor(job: Job, crossing?: Crossing): Outcome & { readonly written: WrittenPacket } {
  const { history, options, recollection } = job;
  const cut = crossing?.cut ?? 0;
  const budget = crossing?.packetTokens ?? job.limits.budget;
  const shortened = new Set<Part>(crossing?.shortened.map((place) => resultAt(job, place)));
  let packet: Packet | undefined;
  function write(): Packet {
    packet ??= writePacket(history.transcript, { ...options, budget }, { cut, shortened });
    return packet;
  }
  const details = (): Packet["receipt"] => write().receipt;
  if (!recollection || !crossing) return { written: essentials(write()), details };

  // A recollection is particular to its tokenizer, and no packet depends on the leading system messages.
  const settings = { ...options, budget, tokenizer: undefined };
  const key = JSON.stringify([history.format.name, history.firstEntry, history.leading, cut, settings]);
  if (recollection.packet?.key !== key)
    recollection.packet = { key, covers: cut - history.leading, written: essentials(write()) };
  return { written: recollection.packet.written, details };
}

/** Rewrites the request with `opening` in place of all that the crossing cuts. */
export function rewriteRequest(
  job: Job,
  crossing: Crossing,
  opening: { readonly text: string; readonly tokens: number },
): { request: unknown; rewrite: Outcome["rewrite"] } {
  const { history, options, count, scale, preambleTokens } = job;
  const end = history.messages.length;
  let tokens = preambleTokens + PACKET_OVERHEAD + opening.tokens + crossing.keptTokens + scale.weigh(crossing.at, end);

  const replacements = new Map<number, Map<string, string>>();
  for (const place of crossing.shortened) {
    const { text } = resultAt(job, place);
    const allowed = place.tokens - PART_OVERHEAD;
    const shortened = shortenResult(text, allowed, count, options.recallTool);
    replacements.set(place.message, (replacements.get(place.message) ?? new Map()).set(text, shortened));
    tokens -= allowed - count(shortened);
  }
  return {
    request: applyCut(history, crossing, opening.text, replacements),
    rewrite: { tokens, cut: crossing.cut - history.firstEntry, movedCut: crossing.at === end },
  };
}

function resultAt({ history }: Job, { message, part }: Crossing["shortened"][number]): ResultPart {
  return history.messages[message]?.parts[part] as ResultPart;
}

function essentials({ text, tokens, receipt }: Packet): WrittenPacket {
  const { engine, policy, warnings, mustPreserveShortened } = receipt;
  return { text, tokens, engine, policy, warnings, mustPreserveShortened };
}
