import { type Amendment, type Opening, type OpenRequest, openBytes } from "../compact/bytes/open-bytes.ts";
import type { Compaction } from "../compact/finish.ts";
import { rehearseAfter } from "../compact/rehearsal.ts";
import type { FogRow } from "../fog-sink.ts";
import type { Bytes } from "../http/message.ts";
import { capacityOf } from "../models/sizes.ts";
import type { Options } from "../options.ts";
import { asNumber, asRecord, asString, type JsonRecord } from "../transcript/json.ts";
import { conversationIdOf, type Restored, restoreHistory } from "./conversation.ts";
import { decompress } from "./decompress.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { DIALECTS } from "./dialects/dialects.ts";
import { asksForSummary, ceilingOf, isNearLimit } from "./headroom.ts";
import { type Circumstances, type Job, lessonKey, type Prepare, type Prepared, type TooLarge } from "./job.ts";
import { learnedWindow } from "./lessons.ts";
import type { Memo } from "./memo.ts";
import { parseBytes, writeBytes } from "./payload.ts";
import { clientsRecallTool, offerRecall, TOOL, TOOL_TOKENS } from "./recall/tool.ts";
import { PASSED, type Report, reasonFor, since } from "./report.ts";
import type { Settings } from "./settings.ts";
import { TooHeavy, weightOf } from "./weight.ts";
import { type Unwrapped, unwrap } from "./wrapper.ts";

/** Any other name is not fit for a log. */
const MODEL_NAME = /^[\w.:/@+[\]-]{1,200}$/;

/** Turns a client's body into the one that goes upstream. Whatever goes wrong, the original goes on with the reason. */
export function createPreparer(settings: Settings, memo: Memo): Prepare {
  const preparer = new Preparer(settings, memo);
  return async (job) => {
    const started = performance.now();
    const { maxBodyBytes: mostBytes } = settings;
    const { original, mostUnpackedBytes = ceilingOf(mostBytes) } = job;
    const plain = await decompress(original.bytes, original.contentEncoding, ceilingOf(mostBytes), mostUnpackedBytes);
    if (plain === "too-large") return { size: mostUnpackedBytes + 1, mostBytes };
    const size = typeof plain === "string" ? original.bytes.length : plain.length;
    const failed = (reason: Report["reason"]): Prepared | TooLarge =>
      size > mostBytes ? { size, mostBytes } : { payload: original, report: { status: "failed", reason } };
    try {
      return typeof plain === "string" ? failed(plain) : preparer.prepare(job, plain, started);
    } catch (error) {
      if (error instanceof TooHeavy) throw error;
      const reason = reasonFor(error);
      const isNoJson = /^(?:malformed|empty)-input$/.test(reason) && parseBytes(plain as Bytes) === undefined;
      return failed(isNoJson ? "malformed-json" : reason);
    }
  };
}

/** A request as the model is to see it, before it is compacted. */
interface Reading {
  /** Never both, so that the client's own is freed before a restored one is parsed. */
  readonly history: OpenRequest | Restored;
  readonly clientEntries: number;
  readonly unwrapped: Unwrapped;
  readonly about: Circumstances;
  readonly options: Options;
  readonly mayOffer: boolean;
}

class Preparer {
  readonly #settings: Settings;
  readonly #memo: Memo;

  constructor(settings: Settings, memo: Memo) {
    this.#settings = settings;
    this.#memo = memo;
  }

  prepare(job: Job, plain: Bytes, started: number): Prepared | TooLarge {
    const reading = this.#read(job, plain);
    if (!("history" in reading)) return reading;
    const { history, clientEntries, unwrapped, about, options, mayOffer } = reading;
    const { model, conversation, hasTools } = about;
    const restored = "bytes" in history ? history : undefined;
    const body = "bytes" in history ? this.#open(history.bytes, job, `${job.caller} restored`) : history;
    const { head, format } = body;
    const { bytes, wrap } = unwrapped;
    const { original, route } = job;
    const { shadow, maxBodyBytes } = this.#settings;
    const dialect = DIALECTS[route.format];
    const amend = (fields: JsonRecord): JsonRecord => offerRecall(dialect, fields, job);
    const amendment = mayOffer ? { amend, reservedTokens: TOOL_TOKENS } : {};
    const result = body.compact(options, amendment);
    rehearseAfter(result.receipt, options);
    const isSeen = !shadow && !route.asks;

    const { status, packet, receipt } = result;
    const sent = shadow ? (restored?.bytes ?? bytes) : result.body;
    const written = route.asks === "preview" ? writeBytes({ status, packet, receipt }) : sent !== bytes && wrap(sent);
    const payload = written ? { bytes: written, isRewritten: true } : original;
    const report: Report = Object.assign(reportOn(result, shadow, restored !== undefined && route.asks !== "preview"), {
      model: MODEL_NAME.test(model ?? "") ? model : undefined,
      conversation,
      fog: isSeen && receipt.movedCut ? fogRowOf(body, options, amendment) : undefined,
      bytesBefore: original.bytes.length,
      bytesAfter: payload.bytes.length,
      compactMs: since(started),
    });
    const fields = format.readFields(head);
    const facts = {
      model,
      conversation,
      entries: body.entries.length,
      clientEntries,
      capacity: capacityOf(options, fields),
      outputTokens: asNumber(fields.outputTokens),
      hasTools,
      sentTokens: receipt.tokensAfter / (options.margin ?? 1),
      wantsStream: head.stream === true,
      offersRecall: mayOffer && !shadow && status === "compacted",
      awaitsClient: fields.resumable && endsInCall(dialect, body),
      isStructured: fields.isStructured,
      startsAfresh: restored?.startsAfresh ?? false,
      staleEnd: restored?.staleEnd,
      isNearLimit: !shadow && isNearLimit(plain.length, maxBodyBytes),
    };
    return { payload, report, facts };
  }

  #read(job: Job, plain: Bytes): Reading | Prepared | TooLarge {
    const { original, route, caller } = job;
    const { maxBodyBytes } = this.#settings;
    const unwrapped = unwrap(plain, route.wrapper, this.#openingFor(job));
    const { bytes, outer } = unwrapped;
    const given = this.#open(bytes, job, caller);
    const { head, format } = given;
    if (plain.length > maxBodyBytes && route.asks !== "summary" && !asksForSummary(given))
      return { size: plain.length, mostBytes: maxBodyBytes };
    const held = head[format.entryKey(head)];
    if (held === undefined || (route.knownBy && !(route.knownBy in head))) return { payload: original, report: PASSED };
    if (typeof held !== "string" && !Array.isArray(held))
      return { payload: original, report: { status: "failed", reason: "malformed-input" } };
    if (job.mostWeight && weightOf(plain.length, given.runs) > job.mostWeight) throw new TooHeavy();

    const model = route.model ?? asString(head.model ?? outer?.model);
    const conversation = conversationIdOf(caller, given);
    const about = { model, conversation, hasTools: DIALECTS[route.format].toolsOf(head).length > 0 };
    const { options, mayOffer } = this.#optionsFor(job, head, about);
    const restored = restoreHistory(job, { bytes, body: given, conversation }, options, this.#memo.answers);
    return { history: restored ?? given, clientEntries: given.entries.length, unwrapped, about, options, mayOffer };
  }

  #openingFor({ route }: Job): Opening {
    const { maxValues, optionsFor } = this.#settings;
    return { format: route.format, maxValues, engine: optionsFor(undefined).engine };
  }

  #open(bytes: Bytes, job: Job, caller: string): OpenRequest {
    return openBytes(bytes, { cache: this.#memo.conversations, caller, ...this.#openingFor(job) });
  }

  #optionsFor(job: Job, head: JsonRecord, about: Circumstances): { options: Options; mayOffer: boolean } {
    const { route, caller, lessons } = job;
    const { shadow, recall, fog, optionsFor } = this.#settings;
    const dialect = DIALECTS[route.format];
    const usual = optionsFor(about.model);
    const clientsTool = usual.recallTool ?? clientsRecallTool(dialect, head);
    // Gemini counts tools only inside its wrapper.
    const takesNoTools =
      route.asks === "summary" || (route.asks === "count" && route.format === "gemini" && !about.hasTools);
    const wasRefused = lessons.has(lessonKey("tools", caller, about));
    const isRuledOut = takesNoTools || wasRefused || dialect.rulesOutRecall?.(head, about.model);
    const mayOffer = recall && clientsTool === undefined && !isRuledOut;
    // Only a compaction that a model will see belongs in the fog ledger.
    const recording = shadow || route.asks ? undefined : fog;
    const options: Options = Object.assign({}, usual, recording, {
      model: about.model || usual.model,
      window: learnedWindow(job, about) ?? usual.window,
      note: route.asks !== "summary" && (usual.note ?? true),
      recallTool: mayOffer ? TOOL.name : clientsTool,
    });
    return { options, mayOffer };
  }
}

/** Whether the model's entries at the end hold a call, which can have had no result. */
function endsInCall(dialect: Dialect, { entries }: OpenRequest): boolean {
  for (let index = entries.length - 1; index >= 0; index--) {
    const pieces = dialect.piecesOf(asRecord(entries.at(index)));
    if (!pieces) break;
    if (pieces.some((piece) => dialect.readCall(piece))) return true;
  }
  return false;
}

/** A row takes a pass over the whole history, so it is asked for only once the cut is known to have moved. */
function fogRowOf(body: OpenRequest, options: Options, amendment: Amendment): FogRow | undefined {
  let found: FogRow | undefined;
  body.compact({ ...options, fogLedgerPath: undefined, fogSink: (row) => (found = row) }, amendment);
  return found;
}

function reportOn({ status: found, receipt }: Compaction, shadow: boolean, isRestored: boolean): Report {
  const status = isRestored && found === "unchanged" ? "restored" : found;
  const { tokensBefore, tokensAfter, movedCut, shortfall, warnings } = receipt;
  const counts = { tokensBefore, tokensAfter, movedCut };
  if (shadow) return { status: "shadow", reason: status, ...counts };
  const hidden = warnings.some(({ code }) => code === "hidden-history");
  return { status, reason: hidden ? "hidden-history" : shortfall?.cause, ...counts };
}
