import { asRecord, asString, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { TOOL } from "../recall/tool.ts";
import { append, type Piece, type Turn } from "./dialect.ts";

type Call = Piece & { readonly function: { name: string; arguments: string } };

/** Puts a Chat stream's tool calls together. OpenAI names a call in its first delta; other servers do so later, or in pieces. */
export class StreamedCalls {
  readonly #turn: Turn;
  readonly #byIndex = new Map<unknown, Call>();
  readonly #byDelta = new WeakMap<JsonRecord, Call>();
  readonly #undecided = new Set<Call>();

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  /** Whether some call may or may not turn out to be a recall. */
  get isUndecided(): boolean {
    return this.#undecided.size > 0;
  }

  read(delta: JsonRecord): void {
    const { index, function: called, ...fields } = delta;
    let call = this.#byIndex.get(index);
    // Some servers give every call the index 0.
    if (!call || (delta.id && call.id && delta.id !== call.id)) {
      call = { function: { name: "", arguments: "" } };
      this.#byIndex.set(index, call);
      this.#undecided.add(call);
    }
    this.#byDelta.set(delta, call);
    for (const [key, value] of Object.entries(fields)) call[key] ||= value;

    const { name, arguments: input, ...others } = asRecord(called);
    const whole = Object.assign(call.function, others);
    // Some repeat the name in every delta.
    const piece = asString(name) ?? "";
    whole.name = piece.startsWith(whole.name) ? piece : whole.name + piece;
    if (isRecord(input)) Object.assign(whole, { arguments: input });
    else append(whole, "arguments", input);
    // Until its arguments begin, the recall's name may be the start of a longer one.
    const isRecall = whole.name === TOOL.name && whole.arguments !== "";
    if (isRecall || !this.#turn.mayBeRecall(whole.name)) this.#undecided.delete(call);
  }

  /** The call of a delta that has been read. */
  callOf(delta: JsonRecord): Piece {
    return this.#byDelta.get(delta) as Call;
  }

  /** No name grows after the round's end. */
  end(): void {
    this.#byIndex.clear();
    this.#undecided.clear();
  }
}
