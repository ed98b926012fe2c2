import { asString, type JsonRecord } from "../../transcript/json.ts";
import type { Dialect, Piece, ToolCall, Turn } from "../dialects/dialect.ts";
import { type Draft, type HiddenCall, writeMark } from "./mark.ts";
import { MOST_ROUNDS, TOOL } from "./tool.ts";

const NO_ANSWER = "The model kept searching the earlier conversation, and was stopped before it answered.";

export interface TurnRules {
  /** Whether the tool is the gateway's. A client may have one of the same name. */
  readonly offersRecall: boolean;
  readonly isStructured?: boolean;
  /** Whether a call from before the turn was paused still waits for the client's next request. */
  readonly awaitsClient?: boolean;
}

interface RoundPiece {
  readonly piece: Piece;
  readonly isHidden: boolean;
}

function hiddenCallsIn(dialect: Dialect, round: readonly RoundPiece[]): HiddenCall[] {
  let [piecesAfter, callsBefore] = [round.filter(({ isHidden }) => !isHidden).length, -1];
  return round.flatMap(({ piece, isHidden }) => {
    const call = dialect.readCall(piece);
    if (call) callsBefore++;
    if (!isHidden) piecesAfter--;
    if (!isHidden) return [];
    const fields = dialect.fieldsOf?.(piece) ?? {};
    const hasFields = Object.values(fields).some((value) => value !== undefined);
    return { ...(call as ToolCall), piecesAfter, callsBefore, fields: hasFields ? fields : undefined };
  });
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
  /** Whether a structured stream has given text that the next round's would be added to. */
  hasSentDraft = false;
  container: JsonRecord | undefined;
  rounds = 0;
  recalls = 0;
  /** The ids of the recalls that stood beside the client's calls, and so wait for the next request. */
  deferred: readonly string[] = [];

  readonly #dialect: Dialect;
  #rules: TurnRules | undefined;
  #round: RoundPiece[] = [];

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

  /** Sees each event, or the whole answer, before it is spliced. */
  observe(event: JsonRecord): void {
    this.container = this.#dialect.containerIn?.(event) ?? this.container;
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

  /** @param isUnsent Whether the round can still be changed, as one that is no stream can. */
  end(isUnsent = false): Piece | undefined {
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

    const calls = hiddenCallsIn(
      dialect,
      round.filter(({ piece }) => !dialect.isVoid?.(piece)),
    );
    if (callsClient) this.deferred = calls.map(({ id }) => id);
    const mayHaveDrafts = this.continues && this.#rules?.isStructured === true;
    const isDraft = (piece: Piece): boolean => mayHaveDrafts && Boolean(asString(dialect.textOf(piece))?.trim());
    this.hasSentDraft = !isUnsent && shown.some(isDraft);
    const { left, drafts } = isUnsent ? this.#takeBack(shown, isDraft) : { left: shown, drafts: [] };
    const nonce = crypto.randomUUID().slice(0, 8);
    const shares = dialect.sharesOf?.(left);
    const mark = writeMark({ nonce, round: callsClient ? 0 : this.rounds, calls, shares, drafts });
    const carrier = dialect.writeCarrier(mark);
    if (!(this.#rules?.isStructured && dialect.marksAreText)) return this.pieces[this.#show(carrier)];
    this.history.push(carrier);
    this.withheld.push(mark);
    return undefined;
  }

  /** Another call to upstream is about to be read. */
  resume(): void {
    this.isResumed = true;
    this.continues = false;
  }

  #takeBack(shown: readonly Piece[], isDraft: (piece: Piece) => boolean): { left: Piece[]; drafts: Draft[] } {
    const left = shown.filter((piece) => !isDraft(piece));
    const drafts: Draft[] = [];
    for (const [at, piece] of shown.entries())
      if (isDraft(piece)) drafts.push([left.length - (at - drafts.length), piece]);
    for (const list of [this.pieces, this.history]) list.splice(list.length - shown.length, shown.length, ...left);
    return { left, drafts };
  }

  #show(piece: Piece): number {
    this.history.push(piece);
    return this.pieces.push(piece) - 1;
  }
}
