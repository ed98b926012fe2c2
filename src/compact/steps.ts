import { asRecord } from "../transcript/json.ts";
import type { RequestMessage } from "../transcript/requests/format.ts";
import type { Part } from "../transcript/transcript.ts";
import type { History } from "./history.ts";

/** A place where the kept steps may begin. */
export interface Boundary {
  readonly index: number;
  /** The cost of the entries before it that outlive a cut. */
  readonly carriedTokens: number;
  /** The newest boundary up to this one at which a turn with manual thinking may open. */
  opening?: Boundary;
}

/** Our own tool under any host's prefix, as in `mcp__context-ledger__recall`. */
const RECALL_NAME = /(?:^|[_.:-])recall$/i;

export function holdsResult({ parts }: RequestMessage): boolean {
  return parts.some(({ type }) => type === "result");
}

/**
 * Walks a history forwards and knows, at each point, where the request that ended there could have been cut.
 * It never looks ahead, which is what lets a later request replay an earlier one's decision.
 */
export class Steps {
  readonly boundaries: Boundary[] = [];
  /** Results of the recall tool. The agent asked for exactly that text, so they are never shortened. */
  readonly recalled = new Set<Part>();
  readonly thinksManually: boolean;
  /** How many messages have been walked. */
  end: number;
  /** The user message that opened the turn in progress. */
  turnStart: number;
  /** The first message after the newest assistant message. */
  resultsStart: number;
  carriedTokens = 0;
  /** The oldest message with a call that was answered since this was last reset. */
  oldestAnswered = Number.POSITIVE_INFINITY;

  readonly #history: History;
  readonly #costOf: (index: number) => number;
  readonly #recallTool: string | undefined;
  readonly #openCalls = new Map<string, { index: number; name: string }[]>();
  #turnOpensWithThinking: boolean | undefined;

  constructor(history: History, costOf: (index: number) => number, recallTool: string | undefined) {
    this.#history = history;
    this.#costOf = costOf;
    this.#recallTool = recallTool;
    this.end = this.turnStart = this.resultsStart = history.leading;
    this.thinksManually = history.format.thinksManually?.(asRecord(history.request)) ?? false;
  }

  walkTo(end: number): void {
    const { messages, entries, firstEntry, format } = this.#history;
    for (; this.end < end; this.end++) {
      const message = messages[this.end] as RequestMessage;
      this.#followTurn(message);
      if (this.#opensStep(message)) this.#addBoundary(message);
      for (const part of message.parts) this.#pair(part);
      if (format.outlivesCut?.(asRecord(entries[this.end - firstEntry]))) this.carriedTokens += this.#costOf(this.end);
    }
  }

  #followTurn(message: RequestMessage): void {
    if (message.role === "assistant") {
      this.#turnOpensWithThinking ??= message.parts[0]?.bound === true;
      this.resultsStart = this.end + 1;
    } else if (message.role === "user" && !holdsResult(message)) {
      this.turnStart = this.end;
      this.#turnOpensWithThinking = undefined;
    }
  }

  #opensStep({ role }: RequestMessage): boolean {
    const { messages, leading, format } = this.#history;
    const previous = messages[this.end - 1];
    if (!previous || this.end === leading) return false;
    if (role === "assistant") return previous.role !== "assistant";
    if (this.turnStart !== this.end || (format.carriesBeforeAssistant && this.carriedTokens > 0)) return false;
    // A reasoning item stays with the item after it, whatever that is.
    const last = previous.parts.at(-1);
    return last?.type !== "thinking" || last.bound === true;
  }

  #addBoundary({ role, parts }: RequestMessage): void {
    const boundary: Boundary = { index: this.end, carriedTokens: this.carriedTokens };
    const needsThinking = this.thinksManually && role === "assistant" && this.#turnOpensWithThinking;
    boundary.opening = needsThinking && !parts[0]?.bound ? this.boundaries.at(-1)?.opening : boundary;
    this.boundaries.push(boundary);
  }

  #pair(part: Part): void {
    if (part.type === "call") {
      const open = this.#openCalls.get(part.id) ?? [];
      open.push({ index: this.end, name: part.name });
      this.#openCalls.set(part.id, open);
    } else if (part.type === "result") {
      const call = this.#openCalls.get(part.callId)?.pop();
      if (!call) return;
      if (call.name === this.#recallTool || RECALL_NAME.test(call.name)) this.recalled.add(part);
      this.oldestAnswered = Math.min(this.oldestAnswered, call.index);
      while ((this.boundaries.at(-1)?.index ?? -1) > call.index) this.boundaries.pop();
    }
  }
}
