import { getEngine } from "../bindings/engines.ts";
import { counterFor } from "../bindings/tokenizer.ts";
import { readTranscript } from "../input/read.ts";
import { CLOSING_TAG, OPENING_TAG } from "../ledger/carried/frame.ts";
import { buildLedger, type Ledger } from "../ledger/ledger.ts";
import { packetTokens } from "../models/sizes.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Span } from "../span.ts";
import type { Message, Part, Transcript } from "../transcript/transcript.ts";
import { accountFor } from "./account.ts";
import type { Draft } from "./block.ts";
import { footer, preamble } from "./footer.ts";
import { weights as defaultWeights } from "./policies/precision-frontier.ts";
import { getPolicy } from "./policies/registry.ts";
import { Printer } from "./print.ts";
import type { Packet } from "./receipt.ts";
import { type Rendering, render } from "./render.ts";
import { draftPacket } from "./sections/outline.ts";
import { Selection } from "./selection.ts";

/** The preamble and the footer go where they would take more than this share of the budget. */
const LARGEST_FRAME_SHARE = 0.25;
const BARE_FRAME: Frame = { opening: OPENING_TAG, closing: `\n${CLOSING_TAG}` };

interface Frame {
  readonly opening: string;
  readonly closing: string;
}

/** The part of a request that a packet replaces. The leading system messages and all from `cut` on stay. */
export interface Scope {
  readonly cut: number;
  /** The kept results that had to be shortened. */
  readonly shortened?: ReadonlySet<Part>;
  /** Text from before the cut that goes over it word for word, which the packet doesn't say again. */
  readonly standing?: readonly (Span & { readonly part: Part })[];
  /** How many messages there were when the cut moved here. A note in any later one is for the next packet. */
  readonly movedAt?: number;
}

/** Kept system messages are emptied rather than removed, so that every message keeps its index. */
function replacedMessages(messages: readonly Message[], { cut }: Scope): Message[] {
  const first = messages.findIndex(({ role }) => role !== "system");
  return messages
    .slice(0, cut)
    .map((message, at) => (first < 0 || at < first ? { role: "system", parts: [], position: {} } : message));
}

/** Token counts of parts don't add up to that of the whole, so only a recount settles what fits. */
function renderWithin(
  draft: Draft,
  selection: Selection,
  { opening, closing }: Frame,
  budget: number,
  count: (text: string) => number,
): { rendering: Rendering; text: string; tokens: number } {
  for (;;) {
    const rendering = render(draft.root, selection.chosen, opening);
    const text = rendering.text + closing;
    const tokens = count(text);
    if (tokens <= budget) return { rendering, text, tokens };
    if (selection.chosen.size === 0) return { rendering, text: "", tokens: 0 };
    selection.release(tokens - budget);
  }
}

/** Does all the work that doesn't depend on the budget, and returns the rest. */
export function preparePacket(transcript: Transcript, options: Options, scope?: Scope): (budget: number) => Packet {
  const { maskSecrets = true, pins = [] } = options;
  const policy = getPolicy(options.policy);
  const engine = getEngine(options.engine);
  const count = counterFor(engine, options.tokenizer);
  const ledgerOf = (messages: readonly Message[]): Ledger =>
    buildLedger(messages, engine, policy.weights ?? defaultWeights, options);
  const ledger = ledgerOf(scope ? replacedMessages(transcript.messages, scope) : transcript.messages);
  const { draft, warnings } = draftPacket(ledger, pins, scope && transcript.messages.slice(scope.cut));
  const printer = new Printer(maskSecrets, ledger.root, count);
  const opening = `${OPENING_TAG}\n${preamble(scope !== undefined)}`;
  const closing = `\n\n${printer.print(footer(ledger, options))}\n${CLOSING_TAG}`;

  return (budget) => {
    const frame = count(opening + closing) <= budget * LARGEST_FRAME_SHARE ? { opening, closing } : BARE_FRAME;
    const selection = new Selection(draft, policy, printer, budget - count(frame.opening + frame.closing));
    const { rendering, text, tokens } = renderWithin(draft, selection, frame, budget, count);
    const receipt = accountFor(
      { ledger, draft, chosen: selection.chosen, rendering, count, maskSecrets },
      {
        engine: engine.name,
        policy: policy.name,
        format: transcript.format,
        budget,
        warnings: [...transcript.warnings, ...(scope?.cut === 0 ? [] : warnings)],
      },
      scope && { ...scope, ledger: () => ledgerOf(transcript.messages) },
    );
    return { text, tokens, receipt };
  };
}

export function writePacket(transcript: Transcript, options: Options, scope?: Scope): Packet {
  return preparePacket(transcript, options, scope)(packetTokens(options.budget, options, transcript));
}

/**
 * Renders a conversation as a `<context-ledger>` packet within a token budget.
 * @param input A request body, a bare message array, the text of a log, or the result of `readLog`.
 */
export function buildPacket(input: unknown, options?: Options): Packet {
  const parsed = parseOptions(options);
  return writePacket(readTranscript(input), parsed);
}
