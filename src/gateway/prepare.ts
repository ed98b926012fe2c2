import { type Amendment, type OpenRequest, openBytes } from "../compact/bytes/open-bytes.ts";
import { type ConversationCache, createCache } from "../compact/cache.ts";
import type { Compaction } from "../compact/compact.ts";
import type { FogRow } from "../fog-sink.ts";
import type { Bytes } from "../http/message.ts";
import { capacityOf } from "../models/sizes.ts";
import type { Options } from "../options.ts";
import { asString, type JsonRecord } from "../transcript/json.ts";
import { conversationIdOf, restoreHistory } from "./conversation.ts";
import { decompress } from "./decompress.ts";
import { DIALECTS } from "./dialects/dialects.ts";
import { asksForSummary, ceilingOf, isNearLimit } from "./headroom.ts";
import { type Job, lessonKey, type Prepare, type Prepared, type TooLarge } from "./job.ts";
import { parseBytes, writeBytes } from "./payload.ts";
import type { Answers } from "./recall/answer.ts";
import { clientsRecallTool, offerRecall, TOOL, TOOL_TOKENS } from "./recall/tool.ts";
import { PASSED, type Report, reasonFor, since } from "./report.ts";
import type { Settings } from "./settings.ts";
import { unwrap } from "./wrapper.ts";

/** Any other name is not fit for a log. */
const MODEL_NAME = /^[\w.:/@+[\]-]{1,200}$/;

/** Turns a client's body into the one that goes upstream. Whatever goes wrong, the original goes on with the reason. */
export function createPreparer(settings: Settings): Prepare {
  const preparer = new Preparer(settings);
  return async (job) => {
    const { original } = job;
    const { maxBodyBytes: mostBytes } = settings;
    const plain = await decompress(original.bytes, original.contentEncoding, ceilingOf(mostBytes));
    if (plain === "too-large") return { size: ceilingOf(mostBytes) + 1, mostBytes };
    const size = typeof plain === "string" ? original.bytes.length : plain.length;
    const failed = (reason: Report["reason"]): Prepared | TooLarge =>
      size > mostBytes ? { size, mostBytes } : { payload: original, report: { status: "failed", reason } };
    try {
      return typeof plain === "string" ? failed(plain) : preparer.prepare(job, plain);
    } catch (error) {
      const reason = reasonFor(error);
      const isNoJson = /^(?:malformed|empty)-input$/.test(reason) && parseBytes(plain as Bytes) === undefined;
      return failed(isNoJson ? "malformed-json" : reason);
    }
  };
}

class Preparer {
  readonly #settings: Settings;
  readonly #answers: Answers = new Map();
  readonly #cache: ConversationCache;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#cache = createCache({ maxBytes: settings.cacheBytes });
  }

  prepare(job: Job, plain: Bytes): Prepared | TooLarge {
    const started = performance.now();
    const { original, route, rounds, caller } = job;
    const { shadow, maxBodyBytes, maxValues, optionsFor } = this.#settings;
    const dialect = DIALECTS[route.format];
    const opening = { format: route.format, maxValues, engine: optionsFor(undefined).engine };
    const { bytes, outer, wrap } = unwrap(plain, route.wrapper, opening);
    const given = openBytes(bytes, { ...opening, cache: this.#cache, caller });
    const { head, format } = given;
    if (plain.length > maxBodyBytes && route.asks !== "summary" && !asksForSummary(given))
      return { size: plain.length, mostBytes: maxBodyBytes };
    const held = head[format.entryKey(head)];
    if (held === undefined || (route.knownBy && !(route.knownBy in head))) return { payload: original, report: PASSED };
    if (typeof held !== "string" && !Array.isArray(held))
      return { payload: original, report: { status: "failed", reason: "malformed-input" } };

    const model = route.model ?? asString(head.model ?? outer?.model);
    const conversation = conversationIdOf(caller, given);
    const { options, mayOffer } = this.#optionsFor(job, head, { model, conversation });
    const restored = restoreHistory(job, { bytes, body: given, conversation }, options, this.#answers);
    const body = restored
      ? openBytes(restored.bytes, { ...opening, cache: this.#cache, caller: `${caller} restored` })
      : given;
    const amend = (fields: JsonRecord): JsonRecord => offerRecall(dialect, fields, rounds);
    const amendment = mayOffer ? { amend, reservedTokens: TOOL_TOKENS } : {};
    const result = body.compact(options, amendment);
    const isSeen = !shadow && !route.asks;

    const { status, packet, receipt } = result;
    const sent = shadow ? (restored?.bytes ?? bytes) : result.body;
    const written = route.asks === "preview" ? writeBytes({ status, packet, receipt }) : sent !== bytes && wrap(sent);
    const payload = written ? { bytes: written, isRewritten: true } : original;
    const report: Report = {
      ...reportOn(result, shadow),
      model: MODEL_NAME.test(model ?? "") ? model : undefined,
      conversation,
      fog: isSeen && receipt.movedCut ? fogRowOf(body, options, amendment) : undefined,
      bytesBefore: original.bytes.length,
      bytesAfter: payload.bytes.length,
      compactMs: since(started),
    };
    const facts = {
      model,
      conversation,
      entries: body.entries.length,
      capacity: capacityOf(options, format.readFields(head)),
      sentTokens: receipt.tokensAfter / (options.margin ?? 1),
      wantsStream: head.stream === true,
      offersRecall: mayOffer && !shadow && status === "compacted",
      hidesMarks: dialect.rulesOutMarks?.(head) ?? false,
      startsAfresh: restored?.startsAfresh ?? false,
      isNearLimit: !shadow && isNearLimit(plain.length, maxBodyBytes),
    };
    return { payload, report, facts };
  }

  #optionsFor(
    job: Job,
    head: JsonRecord,
    about: { model?: string; conversation: string },
  ): { options: Options; mayOffer: boolean } {
    const { route, caller, lessons } = job;
    const { shadow, recall, fog, optionsFor } = this.#settings;
    const dialect = DIALECTS[route.format];
    const usual = optionsFor(about.model);
    const clientsTool = usual.recallTool ?? clientsRecallTool(dialect, head);
    // Gemini counts tools only inside its wrapper.
    const takesNoTools =
      route.asks === "summary" ||
      (route.asks === "count" && route.format === "gemini" && dialect.toolsOf(head).length === 0);
    const isRuledOut = takesNoTools || dialect.rulesOutRecall?.(head) || lessons.has(lessonKey("tools", caller, about));
    const mayOffer = recall && clientsTool === undefined && !isRuledOut;
    const options: Options = {
      ...usual,
      // Only a compaction that a model will see belongs in the fog ledger.
      ...(!shadow && !route.asks && fog),
      model: about.model || usual.model,
      window: lessons.get(lessonKey("overflow", caller, about)) ?? usual.window,
      note: route.asks !== "summary" && (usual.note ?? true),
      recallTool: mayOffer ? TOOL.name : clientsTool,
    };
    return { options, mayOffer };
  }
}

/** A row takes a pass over the whole history, so it is asked for only once the cut is known to have moved. */
function fogRowOf(body: OpenRequest, options: Options, amendment: Amendment): FogRow | undefined {
  let found: FogRow | undefined;
  body.compact({ ...options, fogLedgerPath: undefined, fogSink: (row) => (found = row) }, amendment);
  return found;
}

function reportOn({ status, receipt }: Compaction, shadow: boolean): Report {
  const { tokensBefore, tokensAfter, movedCut, shortfall, warnings } = receipt;
  const counts = { tokensBefore, tokensAfter, movedCut };
  if (shadow) return { status: "shadow", reason: status, ...counts };
  const hidden = warnings.some(({ code }) => code === "hidden-history");
  return { status, reason: hidden ? "hidden-history" : shortfall?.cause, ...counts };
}
