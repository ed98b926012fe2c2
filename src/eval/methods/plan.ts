import { crossingInForce, type Job, prepareJob } from "../../compact/job.ts";
import { packetFor } from "../../compact/rewrite.ts";
import { shortenResult } from "../../compact/shorten.ts";
import { ContextLedgerError } from "../../errors.ts";
import type { Options } from "../../options.ts";
import { partText } from "../../transcript/pointer.ts";
import { requestFormats } from "../../transcript/requests/detect.ts";
import type { Part, Transcript } from "../../transcript/transcript.ts";
import { renderMessages } from "./render.ts";

/** Plans as `compact` would. A log has no request to write back, so the format with no rules of its own stands in. */
export function planFor(transcript: Transcript, options: Options): Job {
  const { messages } = transcript;
  const first = messages.findIndex(({ role }) => role !== "system");
  const leading = first < 0 ? messages.length : first;
  const format = requestFormats["openai-chat"];
  return prepareJob({ request: {}, format, transcript, messages, entries: [], firstEntry: 0, leading }, options);
}

/** What `compact` keeps: a packet, then the newest steps word for word. */
export function packetAndTail(history: Transcript, options: Options): string {
  const job = planFor(history, options);
  const crossing = crossingInForce(job);
  if (job.plan.failure) throw new ContextLedgerError("limit-exceeded", "The newest step can't be made to fit");
  if (!crossing) return renderMessages(history.messages).join("\n");

  const allowed = new Map(crossing.shortened.map((at) => [history.messages[at.message]?.parts[at.part], at.tokens]));
  function keptText(part: Part): string {
    const tokens = allowed.get(part);
    return tokens === undefined ? partText(part) : shortenResult(partText(part), tokens, job.count);
  }
  const kept = job.history.messages.slice(crossing.cut).map((message, offset) => {
    const losesThinking = crossing.cut + offset < crossing.thinkingFrom;
    return { ...message, parts: message.parts.filter(({ bound }) => !(bound && losesThinking)) };
  });
  const tail = renderMessages(kept, keptText);
  return [packetFor(job, crossing).written.text].concat(tail).join("\n");
}
