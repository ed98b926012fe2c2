import { CLOSING_TAG } from "../../ledger/carried/frame.ts";
import { type Origin, originsOf } from "../../ledger/origin.ts";
import { findSecrets, maskSpans } from "../../ledger/secrets.ts";
import { type Action, holdsOutput } from "../../ledger/tools/action.ts";
import { type Actions, readActions } from "../../ledger/tools/actions.ts";
import { SPEAKER_OF } from "../../ledger/voice/form.ts";
import { readUtterances, type Utterance } from "../../ledger/voice/utterances.ts";
import type { Options } from "../../options.ts";
import { readPacket } from "../../packet/read-back.ts";
import type { Source, Speaker } from "../../packet/receipt.ts";
import { overlapping, type Span, trimmed } from "../../span.ts";
import { ADDRESS_LABEL } from "../../transcript/requests/media.ts";
import type { Transcript } from "../../transcript/transcript.ts";

/** What a result holds besides text comes straight after it. */
function followsResult({ message, partIndex }: Origin): boolean {
  return message.parts.findLast(({ type }, at) => at < partIndex && type !== "opaque")?.type === "result";
}

export interface SearchScope {
  readonly mostStatements?: number;
  /** By text. Finding them is most of a search, so the searches of one history share them. */
  readonly secrets?: Map<string, Span[]>;
}

/** A transcript as recall sees it: who said what, which result answers which call, and where the secrets lie. */
export class SearchableHistory {
  readonly origins: readonly Origin[];
  readonly #actions: Actions;
  readonly #utterances = new Map<Origin, Utterance[]>();
  readonly #packetHolders: ReadonlySet<Origin>;
  readonly #masks: boolean;
  readonly #secrets: Map<string, Span[]>;

  constructor({ messages }: Transcript, options: Options, { mostStatements, secrets = new Map() }: SearchScope = {}) {
    this.#secrets = secrets;
    this.origins = originsOf(messages);
    this.#actions = readActions(this.origins, options, mostStatements);
    this.#packetHolders = new Set(
      this.origins.filter(({ part }) => part.type === "text" && part.text.includes(CLOSING_TAG)),
    );
    this.#masks = options.maskSecrets !== false;
    for (const utterance of readUtterances(this.origins, this.#actions, readPacket)) {
      // Whoever an earlier packet quotes, what is recalled from it is the packet.
      if (utterance.carried) continue;
      const known = this.#utterances.get(utterance.origin);
      if (known) known.push(utterance);
      else this.#utterances.set(utterance.origin, [utterance]);
    }
    for (const voices of this.#utterances.values()) voices.sort((first, second) => first.start - second.start);
  }

  actionOf(origin: Origin): Action | undefined {
    return this.#actions.byOrigin.get(origin);
  }

  /** A result's call, or a call's last result. */
  counterpartOf(origin: Origin): Origin | undefined {
    const action = this.actionOf(origin);
    const other = origin === action?.call.origin ? action.outputs.at(-1)?.origin : action?.call.origin;
    return other === origin ? undefined : other;
  }

  addressOf({ sequence }: Origin): Origin | undefined {
    const next = this.origins[sequence + 1];
    return next?.part.type === "opaque" && next.part.label === ADDRESS_LABEL && !next.part.isDocument
      ? next
      : undefined;
  }

  secretsOf(origin: Origin): readonly Span[] {
    return this.#masks ? origin.secretsWith(this.#findSecrets) : [];
  }

  readonly #findSecrets = (text: string): Span[] => {
    const found = this.#secrets.get(text) ?? findSecrets(text);
    this.#secrets.set(text, found);
    return found;
  };

  quote(origin: Origin, span: Span): string {
    return maskSpans(origin.text, span, this.secretsOf(origin));
  }

  /** The stretches of a part that are known to be in one voice. */
  voicesOf(origin: Origin): readonly Utterance[] {
    return this.#utterances.get(origin) ?? [];
  }

  /** A span is the user's only if the user typed all of it. */
  speakerOf(origin: Origin, span: Span): Speaker {
    const { part, message, text } = origin;
    const { start, end } = trimmed(text, span.start, span.end);
    const within = overlapping(this.voicesOf(origin), { start, end });
    const [first] = within;
    if (first && first.start <= start && first.end >= end) return SPEAKER_OF[first.form];
    if (holdsOutput(origin, this.actionOf(origin))) return "tool";
    if (message.role === "system") return "system";
    if (part.type === "text" && (part.origin === "summary" || this.#packetHolders.has(origin))) return "summary";
    if (message.role === "assistant") return "agent";
    if (part.type === "opaque") return message.role === "user" && !followsResult(origin) ? "paste" : "tool";
    return within.map(({ form }) => SPEAKER_OF[form]).find((speaker) => speaker !== "user") ?? "injected";
  }

  sourceOf(origin: Origin, span: Span): Source {
    const tool = this.actionOf(origin)?.tool;
    return {
      ...origin.message.position,
      speaker: this.speakerOf(origin, span),
      message: origin.messageIndex,
      part: origin.partIndex,
      start: span.start,
      end: span.end,
      ...(tool !== undefined && { tool }),
    };
  }
}
