import type { Dialect, Piece, ToolCall, Turn } from "../dialects/dialect.ts";
import { writeMark } from "./mark.ts";
import { MOST_ROUNDS, TOOL } from "./tool.ts";

const NO_ANSWER = "The model kept searching the earlier conversation, and was stopped before it answered.";

export interface TurnRules {
  /** Whether the tool is the gateway's. A client may have one of the same name. */
  readonly offersRecall: boolean;
  readonly hidesMarks: boolean;
  /** Whether a call from before the turn was paused still waits for the client's next request. */
  readonly awaitsClient?: boolean;
}

/** The answer that the client sees, as it is put together from the model's rounds. */
export class SplicedTurn implements Turn {
  readonly pieces: Piece[] = [];
  /** The same with every mark, as the next round's request has it. */
  readonly history: Piece[] = [];
  /** The marks that the client was not given. */
  readonly withheld: string[] = [];
  isResumed = false;
  continues = false;
  gaveUp = false;
  rounds = 0;
  recalls = 0;
  /** The ids of the recalls that stood beside the client's calls, and so wait for the next request. */
  deferred: readonly string[] = [];

  readonly #dialect: Dialect;
  #rules: TurnRules | undefined;
  #round: { piece: Piece; isHidden: boolean }[] = [];

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** Before each call. */
  expect(rules: TurnRules | undefined): void {
    this.#rules = rules;
  }

  get hasRecalled(): boolean {
    return this.recalls > 0;
  }

  get isBlank(): boolean {
    return this.#round.length === 0;
  }

  get owesRecall(): boolean {
    return this.#round.some(({ isHidden }) => isHidden);
  }

  mayBeRecall(nameSoFar: string): boolean {
    return this.#rules?.offersRecall === true && TOOL.name.startsWith(nameSoFar);
  }

  add(piece: Piece): number | undefined {
    const isHidden = this.#rules?.offersRecall === true && this.#dialect.readCall(piece)?.name === TOOL.name;
    this.#round.push({ piece, isHidden });
    if (!isHidden) return this.#show(piece);
    this.recalls++;
    return undefined;
  }

  end(): Piece | undefined {
    if (!this.owesRecall) return undefined;
    const dialect = this.#dialect;
    const round = this.#round.splice(0);
    const shown = round.filter(({ isHidden }) => !isHidden).map(({ piece }) => piece);
    const answered = new Set(shown.flatMap((piece) => dialect.answerTo?.(piece) ?? []));
    const shownCalls = shown.flatMap((piece) => dialect.readCall(piece) ?? []);
    const callsClient = this.#rules?.awaitsClient || shownCalls.some(({ id }) => !answered.has(id));
    this.gaveUp = !callsClient && ++this.rounds > MOST_ROUNDS + 1;
    this.continues = !callsClient && !this.gaveUp;
    if (this.gaveUp) return this.pieces[this.#show(dialect.writeText(NO_ANSWER))];

    let [piecesAfter, callsBefore] = [shown.length, -1];
    const calls = round.flatMap(({ piece, isHidden }) => {
      const call = dialect.readCall(piece);
      if (call) callsBefore++;
      if (!isHidden) piecesAfter--;
      if (!isHidden) return [];
      const fields = dialect.fieldsOf?.(piece) ?? {};
      const hasFields = Object.values(fields).some((value) => value !== undefined);
      return { ...(call as ToolCall), piecesAfter, callsBefore, fields: hasFields ? fields : undefined };
    });
    if (callsClient) this.deferred = calls.map(({ id }) => id);
    const nonce = crypto.randomUUID().slice(0, 8);
    const mark = writeMark({ nonce, round: callsClient ? 0 : this.rounds, calls, shares: dialect.sharesOf?.(shown) });
    const carrier = dialect.writeCarrier(mark);
    if (!this.#rules?.hidesMarks) return this.pieces[this.#show(carrier)];
    this.history.push(carrier);
    this.withheld.push(mark);
    return undefined;
  }

  /** Another call to upstream is about to be read. */
  resume(): void {
    this.isResumed = true;
    this.continues = false;
  }

  #show(piece: Piece): number {
    this.history.push(piece);
    return this.pieces.push(piece) - 1;
  }
}
