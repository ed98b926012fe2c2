import { free } from "../buffers.ts";
import { keepRecent } from "../fog/recent.ts";
import type { HeaderMap } from "../http/header-map.ts";
import { type Body, emptyResponse, type HttpResponse, isOk } from "../http/message.ts";
import { asString, type JsonRecord } from "../transcript/json.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { Rounds } from "./answers/relay.ts";
import { AnswerRoom } from "./answers/room.ts";
import { LONGEST_ERROR_BYTES, readUpTo } from "./body.ts";
import { hungUp } from "./call.ts";
import { isStreamHelper } from "./clients.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { dialectFor } from "./dialects/dialects.ts";
import { markThinking } from "./fresh-thinking.ts";
import { headersForBody } from "./headers.ts";
import { withFullUsage } from "./headroom.ts";
import type { Instance } from "./instance.ts";
import { type Job, lessonKey, type Prepared } from "./job.ts";
import { findRemedy, type Remedy, remember } from "./lessons.ts";
import type { Lease } from "./memory.ts";
import type { Payload } from "./payload.ts";
import { overflowError, providerError } from "./provider-errors.ts";
import { ResponseLink } from "./recall/chain.ts";
import { keepMarks } from "./recall/kept-marks.ts";
import { SplicedTurn } from "./recall/turn.ts";
import { readRefusal } from "./refusals.ts";
import type { Report } from "./report.ts";
import { addUsage, type Usage } from "./savings/usage.ts";

/** Takes a request on: to the upstream, or to the host application's next handler. */
export type Send = (body: Body, headers: HeaderMap, onSent?: () => void) => Promise<HttpResponse>;

export interface Line {
  readonly instance: Instance;
  readonly headers: HeaderMap;
  readonly signal: AbortSignal;
  readonly lease: Lease;
  readonly send: Send;
}

const MOST_RETRIES = 5;
/** OpenRouter answers 404 where no server takes tools, and llama.cpp 500 to an overflow. */
const REFUSING_STATUSES = new Set([400, 404, 413, 422, 500]);
const NO_PAYLOAD: Payload = { bytes: new Uint8Array() };
const UNREAD = "The answer lay unread while the context-ledger gateway was busy, so it can't go on. Try again";
const DRAFTED = "The model began a structured answer and then asked the context-ledger gateway for a recall. Try again";

/** The calls to upstream that one request of a client's takes: its retries, and its rounds of recall. */
export class Calls implements Rounds {
  readonly dialect: Dialect;
  readonly turn: SplicedTurn;
  readonly room: AnswerRoom;
  report: Report;

  readonly #line: Line;
  readonly #link: ResponseLink;
  /** By round. */
  readonly #bills = new Map<number, Usage>();
  /** Lessons are kept only once the request that follows them has been accepted. */
  readonly #remedies: Remedy["keys"][] = [];
  #job: Job;
  #prepared: Prepared;
  #isRefused = false;
  #sentOriginal = false;
  #hasLetGo = false;
  #hasEnded = false;
  #onEnd?: (report: Report) => void;

  constructor(job: Job, prepared: Prepared, line: Line) {
    this.#job = job;
    this.#prepared = prepared;
    this.#line = line;
    this.#link = new ResponseLink(line.instance.lessons, job.caller, isStreamHelper(line.headers));
    this.room = new AnswerRoom(line.instance.answerMemory, line.signal);
    this.report = prepared.report;
    this.dialect = dialectFor(job.route.format, line.headers);
    this.turn = new SplicedTurn(this.dialect);
  }

  /** Whether the answer is in the route's format. */
  get isReadable(): boolean {
    return this.#prepared.report.status !== "passed";
  }

  get isShadow(): boolean {
    return this.#line.instance.settings.shadow;
  }

  get offersRecall(): boolean {
    return this.#prepared.facts?.offersRecall ?? false;
  }

  get wantsStream(): boolean {
    return this.#prepared.facts?.wantsStream ?? false;
  }

  /** Nothing where the answer has ended already. */
  get ended(): Promise<Report> | undefined {
    if (this.#hasEnded) return undefined;
    const { signal } = this.#line;
    return new Promise((resolve) => {
      this.#onEnd = resolve;
      if (signal.aborted) this.end("hung-up");
      else signal.addEventListener("abort", () => this.end("hung-up"), { once: true });
    });
  }

  async call(): Promise<HttpResponse> {
    const { payload, facts } = this.#prepared;
    const { original } = this.#job;
    const { lease, headers, send } = this.#line;
    lease.hold(original.bytes.length + (payload === original ? 0 : payload.bytes.length));
    this.turn.expect(facts);
    this.#sentOriginal ||= payload === original;
    const onSent = payload === original ? undefined : (): void => free(payload.bytes.buffer);
    const response = await send(payload.bytes, headersForBody(headers, payload), onSent);
    this.#isRefused = !isOk(response);
    if (!facts || !REFUSING_STATUSES.has(response.status)) return response;
    const error = await readUpTo(response, LONGEST_ERROR_BYTES);
    if ("replay" in error) return { ...response, body: error.replay() };
    return (await this.retry(new TextDecoder().decode(error))) ?? { ...response, body: error };
  }

  async retry(error: string): Promise<HttpResponse | undefined> {
    const { settings, prepare } = this.#line.instance;
    const refusal = this.#hasLetGo ? undefined : readRefusal(error);
    this.#isRefused = true;
    const mayRetry = this.#remedies.length < MOST_RETRIES && (!settings.shadow || refusal?.kind === "thinking");
    const remedy = refusal && mayRetry && (await findRemedy(refusal, this.#job, this.#prepared, prepare));
    if (!remedy) return undefined;
    this.#remedies.push(remedy.keys);
    [this.#job, this.#prepared] = [remedy.job, remedy.prepared];
    const report = this.turn.hasRecalled ? this.report : remedy.prepared.report;
    this.report = { ...report, retried: true, retriedFor: refusal.kind };
    return this.call();
  }

  async next(): Promise<HttpResponse> {
    if (this.#hasLetGo) return providerError(this.#job.route.provider, 503, UNREAD);
    const { turn, dialect } = this;
    if (turn.hasSentDraft) return this.#withdrawRecall();
    const progress = { rounds: turn.rounds, containerId: asString(turn.container?.id) };
    this.#job = { ...this.#job, ...progress, said: dialect.entriesOf(turn.history) };
    const prepared = await this.#line.instance.prepare(this.#job);
    if ("size" in prepared) return overflowError(this.#job.route, new Map(), prepared.size, prepared.mostBytes);
    // The original would be answered with the same recall again.
    if (!prepared.facts) return emptyResponse(500);
    this.#prepared = prepared;
    if (prepared.report.movedCut) this.report = { ...this.report, movedCut: true, fog: prepared.report.fog };
    return this.call();
  }

  bill(usage: Usage | undefined): void {
    if (usage) this.#bills.set(this.#job.rounds, usage);
  }

  readonly amend = (event: JsonRecord): JsonRecord => {
    const marked = this.#prepared.facts?.startsAfresh ? markThinking(event) : event;
    if (this.#job.route.format !== "openai-responses") return marked;
    const shown = this.#link.show(marked, this.turn.deferred);
    if (!this.#prepared.facts?.isNearLimit) return shown;
    return withFullUsage(shown, this.#line.headers, this.report.tokensBefore ?? 0);
  };

  awaitReader(waits: boolean): void {
    this.#line.lease.awaitReader(waits ? this.#letGo : undefined);
  }

  /** Only another call needs the request, so the answer under way goes on whole. */
  readonly #letGo = (): void => {
    this.#hasLetGo = true;
    this.#job = { ...this.#job, original: NO_PAYLOAD };
    this.#prepared = { ...this.#prepared, payload: NO_PAYLOAD };
  };

  breakOff(message: string): HttpResponse {
    const { provider } = this.#job.route;
    this.end("broke-off");
    return this.#line.signal.aborted ? hungUp(provider).response : providerError(provider, 502, message);
  }

  end(broken?: Report["broken"]): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.room.release();
    const { turn } = this;
    const { instance, signal } = this.#line;
    if (!this.#isRefused) for (const key of this.#remedies.flat()) remember(instance.lessons, this.#job.lessons, key);
    const { facts } = this.#prepared;
    if (facts) keepMarks(instance.lessons, this.#job.caller, facts, this.dialect, turn);
    const bills = [...this.#bills.values()];
    this.report = Object.assign({}, this.report, {
      recalls: turn.recalls || undefined,
      wroteNote: this.#wroteNote() || undefined,
      usage: bills.length > 0 ? bills.reduce(addUsage) : undefined,
      calls: bills.length > 1 ? bills : undefined,
      broken: broken && signal.aborted ? "hung-up" : broken,
    });
    // What was sent may still be on its way out, and after a break a round may still be under way.
    if (!this.#sentOriginal && !this.#hasLetGo && !broken) free(this.#job.original.bytes.buffer);
    this.#onEnd?.(this.report);
  }

  /** A client would parse the two answers as one, or take the first. Its next try gets no tool, and so one answer. */
  #withdrawRecall(): HttpResponse {
    const { caller, route } = this.#job;
    keepRecent(this.#line.instance.lessons, lessonKey("tools", caller, this.#prepared.facts ?? {}), {});
    return providerError(route.provider, 503, DRAFTED);
  }

  #wroteNote(): boolean {
    const { readEntry } = requestFormats[this.#job.route.format];
    const parts = this.dialect.entriesOf(this.turn.pieces).flatMap((entry) => readEntry(entry).parts);
    return parts
      .map((part) => (part.type === "text" ? part.text : ""))
      .join("")
      .includes("</ledger-note>");
  }
}
