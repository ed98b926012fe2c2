import { getEngine } from "../bindings/engines.ts";
import { keepsLedger, noteTail, record } from "../fog/record.ts";
import { getPolicy } from "../rank/policies.ts";
import { cutInForce, type Job } from "./job.ts";
import { type CompactReceipt, compactReceipt } from "./receipt.ts";
import type { Rendered } from "./rendered.ts";
import { type Rewrite, render, rewriteRequest } from "./rewrite.ts";

/** `note-requested` is a request that nothing was cut from, with the request for a note added. */
export type CompactStatus = "unchanged" | "note-requested" | "compacted" | "cannot-fit";

export interface Compaction {
  readonly status: CompactStatus;
  /** The packet's text, where the request has one. */
  readonly packet: string | null;
  readonly receipt: CompactReceipt;
}

/** There are no pieces where the request goes on as it came. */
export function finishJob(job: Job): Compaction & Partial<Pick<Rewrite, "pieces" | "packetEntry">> {
  const cut = cutInForce(job);
  if (cut) {
    const { rendered, details } = render(job, cut);
    const { pieces, tokens, afterPacket, packetEntry } = rewriteRequest(job, { cut, rendered });
    const receipt = compactReceipt(job, { packet: rendered.packet, details, cut, tokens });
    if (keepsLedger(job.options)) recordCut(job, rendered, afterPacket);
    return { status: "compacted", pieces, packetEntry, packet: rendered.packet.text, receipt };
  }
  const { engine, policy } = job.options;
  const none = {
    engine: getEngine(engine).name,
    policy: getPolicy(policy).name,
    warnings: [],
    mustPreserveShortened: false,
  };
  let whole: ReturnType<typeof render> | undefined;
  const details = (): ReturnType<ReturnType<typeof render>["details"]> => {
    whole ??= render(job);
    return whole.details();
  };
  const { pieces, tokens } = job.plan.noteRequests?.length ? rewriteRequest(job) : {};
  const status = job.plan.failure ? "cannot-fit" : pieces ? "note-requested" : "unchanged";
  return { status, pieces, packet: null, receipt: compactReceipt(job, { packet: none, details, tokens }) };
}

function recordCut({ history, options, plan }: Job, rendered: Rendered, afterPacket: number): void {
  const at = plan.cuts.at(-1)?.at ?? 0;
  const isStanding = at < history.length;
  const sinks = [options.fogLedgerPath, options.fogSink];
  // Writing a row reads the whole history, which a cache hit is there to avoid.
  if (isStanding && rendered.recordedTo?.every((sink, index) => sink === sinks[index])) return;
  rendered.recordedTo = sinks;
  void record(() => ({ transcript: history.transcript, at, earlier: plan.cuts.slice(0, -1), isStanding }), options);
  noteTail(rendered.packet.text, afterPacket);
}
