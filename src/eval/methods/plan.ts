import { History } from "../../compact/history.ts";
import { cutInForce, type Job, prepareJob } from "../../compact/job.ts";
import { render } from "../../compact/rewrite.ts";
import { shortenResult } from "../../compact/shorten.ts";
import { ContextLedgerError } from "../../errors.ts";
import type { Options } from "../../options.ts";
import { partText } from "../../transcript/pointer.ts";
import { requestFormats } from "../../transcript/requests/detect.ts";
import type { Part, Transcript } from "../../transcript/transcript.ts";
import { renderMessages } from "./render.ts";

/** Plans as `compact` would. A log has no request to write back, so the format with no rules of its own stands in. */
export function planFor(transcript: Transcript, options: Options): Job {
  return prepareJob(new History(requestFormats["openai-chat"], {}, [], { log: transcript }), options);
}

/** What `compact` keeps: a packet, then the newest steps word for word. */
export function packetAndTail(history: Transcript, options: Options): string {
  const job = planFor(history, options);
  const point = cutInForce(job);
  if (job.plan.failure) throw new ContextLedgerError("limit-exceeded", "The newest step can't be made to fit");
  if (!point) return renderMessages(history.messages).join("\n");

  const allowed = new Map(point.shortened.map((at) => [history.messages[at.message]?.parts[at.part], at.tokens]));
  function keptText(part: Part): string {
    const tokens = allowed.get(part);
    return tokens === undefined ? partText(part) : shortenResult(partText(part), tokens, job.sums.count);
  }
  const kept = job.history.transcript.messages.slice(point.cut).map((message, offset) => {
    const losesThinking = point.cut + offset < point.thinkingFrom;
    return { ...message, parts: message.parts.filter(({ bound }) => !(bound && losesThinking)) };
  });
  const tail = renderMessages(kept, keptText);
  const standing = point.load.texts.map(({ text }) => text);
  return [...standing, render(job, point).rendered.packet.text].concat(tail).join("\n");
}
