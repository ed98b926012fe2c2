import { type Bytes, type Chunks, chunksOf, type HttpResponse, isOk, readerOf } from "../../http/message.ts";
import { asRecord, asString, type JsonRecord, parseJson } from "../../transcript/json.ts";
import { LONGEST_ERROR_BYTES, readUpTo } from "../body.ts";
import type { Dialect } from "../dialects/dialect.ts";
import { withNewBody } from "../headers.ts";
import { writeBytes } from "../payload.ts";
import type { SplicedTurn } from "../recall/turn.ts";
import type { Usage } from "../savings/usage.ts";
import { awsEvents } from "./aws-events.ts";
import { concatenate, eventIn, type Framing, jsonArray, jsonLines, serverSentEvents } from "./frames.ts";
import { holding } from "./holding.ts";
import { type Fail, startLate } from "./late-start.ts";
import { type AnswerRoom, ORDINARY_BYTES } from "./room.ts";

/** A longer answer, such as one full of pictures, goes on unread, as does one without room, unless it may hold a recall. */
const LONGEST_ANSWER_BYTES = 16 * 2 ** 20;
const BROKEN = "The context-ledger gateway lost its upstream in the middle of the answer";
const NO_ROOM = "The context-ledger gateway is too busy to hold so large an answer. Try again";

class NoRoom extends Error {}

/** The calls that make up one answer, as the relay needs them. */
export interface Rounds {
  readonly dialect: Dialect;
  readonly turn: SplicedTurn;
  readonly room: AnswerRoom;
  readonly isShadow: boolean;
  /** Whether the model was offered a tool that the client knows nothing of. */
  readonly offersRecall: boolean;
  /** Answers the round's recalls, and calls upstream again. */
  next(): Promise<HttpResponse>;
  /** Calls upstream again, if this error is one that can be put right. */
  retry(error: string): Promise<HttpResponse | undefined>;
  /** Told what this round has used so far, at once, since the client may leave before its end. */
  bill(usage: Usage | undefined): void;
  /** Changes an event, or a whole answer, on its way to the client. */
  amend(event: JsonRecord): JsonRecord;
  /** Ends an answer that broke before any of it went out, and gives the error to send instead. */
  breakOff(message: string): HttpResponse;
  /** Told whether the stream waits for its client to read on. */
  awaitReader(waits: boolean): void;
  /** Called once, when nothing more will come. */
  end(broken?: "broke-off" | "hung-up"): void;
}

/** Some servers name no type for a stream. */
function framingOf({ headers }: HttpResponse, path: string, wantsStream: boolean): Framing | undefined {
  const type = headers.get("content-type") ?? (wantsStream ? "text/event-stream" : "");
  if (type.includes("text/event-stream")) return serverSentEvents;
  if (type.includes("amazon.eventstream")) return awsEvents;
  if (type.includes("ndjson")) return jsonLines;
  return path.endsWith("streamGenerateContent") ? jsonArray() : undefined;
}

/** Gives the client one answer, however many calls it takes. */
export async function relay(
  first: HttpResponse,
  rounds: Rounds,
  path: string,
  wantsStream: boolean,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const framing = isOk(first) && first.body ? framingOf(first, path, wantsStream) : undefined;
  if (framing && rounds.dialect.startsLate)
    return startLate(first, (fail) => relayStream(first, framing, rounds, fail), rounds, signal);
  if (framing) return withNewBody(first, relayStream(first, framing, rounds));
  const response = await relayWhole(first, rounds);
  if (rounds.room.isTaken && response.body instanceof Uint8Array)
    return { ...response, body: untilTaken(response.body, rounds) };
  rounds.end();
  return response;
}

/** A long answer keeps its room until the client has it. */
function untilTaken(bytes: Bytes, rounds: Rounds): Chunks {
  return chunksOf(bytes, { read: async () => void rounds.end(), cancel: async () => rounds.end("hung-up") });
}

async function relayWhole(response: HttpResponse, rounds: Rounds): Promise<HttpResponse> {
  const { dialect, turn } = rounds;
  if (!isOk(response) || !response.body) return response;
  const cover = (size: number, mayGrow: boolean): Promise<boolean> => rounds.room.cover(size, mayGrow);
  const bytes = await readUpTo(response, LONGEST_ANSWER_BYTES, cover).catch(() => undefined);
  if (!bytes) return rounds.breakOff(BROKEN);
  if ("replay" in bytes) {
    const unread = bytes.replay();
    if (bytes.size > LONGEST_ANSWER_BYTES || !rounds.offersRecall) return { ...response, body: unread };
    await unread.cancel();
    return rounds.breakOff(NO_ROOM);
  }
  const answer = eventIn(new TextDecoder().decode(bytes));
  if (!answer) return { ...response, body: bytes };
  const retried = answer.error ? await rounds.retry(JSON.stringify(answer.error)) : undefined;
  if (retried) return relayWhole(retried, rounds);

  rounds.bill(dialect.usageOf(answer, undefined));
  turn.observe(answer);
  for (const piece of dialect.piecesIn(answer)) turn.add(piece);
  turn.end(true);
  if (turn.continues) return relayWhole(await rounds.next().finally(() => turn.resume()), rounds);
  const amended = rounds.amend(turn.hasRecalled ? dialect.withPieces(answer, turn) : answer);
  return amended === answer ? { ...response, body: bytes } : withNewBody(response, writeBytes(amended));
}

function errorIn(event: JsonRecord): unknown {
  return event.error ?? (event.type === "error" ? event : asRecord(event.response).error);
}

/** The status went out with the first round, so a later round's error has to be an event. */
async function errorEventFor(response: HttpResponse, dialect: Dialect): Promise<JsonRecord> {
  const bytes = await readUpTo(response, LONGEST_ERROR_BYTES);
  const body = asRecord("replay" in bytes ? await bytes.discard() : parseJson(new TextDecoder().decode(bytes)));
  const { message, code, type } = asRecord(body.error ?? body);
  const text = asString(message ?? body.error) ?? `The upstream answered ${response.status}`;
  return dialect.errorEvent(text, asString(code) ?? asString(type) ?? "api_error");
}

function relayStream(first: HttpResponse, framing: Framing, rounds: Rounds, fail?: Fail): Chunks {
  const { dialect, turn } = rounds;
  const splice = dialect.splicer(turn);
  let reader = readerOf(first.body);
  let isCancelled = false;

  /** Gives the next call's answer, if there is to be one. */
  async function* relayRound({ body }: HttpResponse): AsyncGenerator<Uint8Array, HttpResponse | undefined> {
    reader = readerOf(body);
    const split = holding(framing.splitter(), splice.waits);
    let usage: Usage | undefined;
    for (let isDone = false, heldBytes = 0; !isDone; ) {
      const chunk = await reader.read();
      isDone = !chunk;
      heldBytes += chunk?.length ?? 0;
      if (chunk && heldBytes > ORDINARY_BYTES && !(await rounds.room.cover(heldBytes, true)) && !rounds.isShadow) {
        await reader.cancel();
        throw new NoRoom();
      }
      const frames = split(chunk);
      const output: Uint8Array[] = [];
      for (const frame of frames) {
        const { event } = frame;
        const error = event && turn.isBlank && !turn.continues && errorIn(event);
        const retried = error ? await rounds.retry(JSON.stringify(error)) : undefined;
        if (retried) {
          await reader.cancel();
          if (output.length > 0) yield concatenate(output);
          return retried;
        }
        usage = (event && dialect.usageOf(event, usage)) ?? usage;
        rounds.bill(usage);
        if (event) turn.observe(event);
        if (frame.isDone && turn.owesRecall && splice.finish)
          output.push(...splice(splice.finish()).map(framing.write));
        if (turn.continues || (!event && turn.owesRecall)) continue;
        if (!event) output.push(framing.pass(frame));
        for (const each of event ? splice(event).map(rounds.amend) : [])
          output.push(each === event ? framing.pass(frame) : framing.write(each));
      }
      if (output.length > 0) yield concatenate(output);
      if (frames.length === 0) continue;
      heldBytes = 0;
      rounds.room.release();
    }
    if (turn.owesRecall) throw new Error(BROKEN);
    return turn.continues && !isCancelled ? rounds.next() : undefined;
  }

  async function* chunks(): AsyncGenerator<Uint8Array, void> {
    try {
      let response: HttpResponse | undefined = first;
      while (response && isOk(response) && !isCancelled) {
        response = yield* relayRound(response);
        if (response) turn.resume();
      }
      if (!response || isCancelled) return rounds.end();
      const refusal = response;
      if (fail?.(() => refusal)) return rounds.end();
      yield framing.write(await errorEventFor(refusal, dialect));
      if (!dialect.hasDeafClients) return rounds.end("broke-off");
    } catch (error) {
      const message = error instanceof NoRoom ? NO_ROOM : BROKEN;
      if (fail?.(() => rounds.breakOff(message))) return;
      // A runtime may end a failed stream in good order, so the client is told in its own terms too.
      yield framing.write(dialect.errorEvent(message, "api_error"));
    }
    rounds.end("broke-off");
    // A server may drop what it has yet to flush once the stream fails.
    await new Promise((resolve) => setTimeout(resolve));
    throw new Error(BROKEN);
  }

  const source = chunks();
  rounds.awaitReader(true);
  return {
    async read() {
      rounds.awaitReader(false);
      const next = await source.next();
      rounds.awaitReader(true);
      return next.done || isCancelled ? undefined : next.value;
    },
    async cancel() {
      isCancelled = true;
      rounds.end("hung-up");
      await reader.cancel();
    },
  };
}
