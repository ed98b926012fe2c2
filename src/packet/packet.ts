import { getEngine } from "../bindings/engines.ts";
import { readTranscript } from "../input/read.ts";
import { CLOSING_TAG, OPENING_TAG } from "../ledger/carried/frame.ts";
import { DEFAULT_BUDGET, packetTokens } from "../models/sizes.ts";
import { type Options, parseOptions } from "../options.ts";
import { type Offering, Selection } from "../rank/selection.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { accountFor } from "./account.ts";
import type { Block } from "./block.ts";
import { type Composition, compose } from "./compose.ts";
import { footer, preamble } from "./footer.ts";
import type { Packet } from "./receipt.ts";
import { type Rendering, render } from "./render.ts";
import type { Section } from "./section.ts";
import type { Scope } from "./setting.ts";

export type { Scope };

/** The preamble and the footer go where they would take more than this share of the budget. */
const LARGEST_FRAME_SHARE = 0.25;
const BARE_FRAME = { opening: OPENING_TAG, closing: `\n${CLOSING_TAG}` };

export type PacketWriter = (budget: number, asked?: number) => Packet;

interface Filled extends Pick<Packet, "text" | "tokens"> {
  readonly rendering: Rendering;
  readonly selection: Selection<Block>;
}

/** @param asked The budget that the user gave, where a host's limit has lowered it. */
export function fill(
  { page, ranking, printer, count }: Composition,
  options: Options,
  budget: number,
  asked: number = budget,
): Filled {
  const { draft, ledger, setting } = page;
  const full = {
    opening: `${OPENING_TAG}\n${preamble(setting)}`,
    closing: `\n\n${printer.print(footer(ledger, options))}\n${CLOSING_TAG}`,
  };
  const { opening, closing } = count(full.opening + full.closing) <= budget * LARGEST_FRAME_SHARE ? full : BARE_FRAME;
  const { floor = 0, floorBesideNote = floor } = ranking.policy;
  const isTold = setting.summary !== undefined || draft.blocks.some(({ tier }) => tier === "note");
  // Whoever gives a packet more room than usual wants more detail.
  const thrift = Math.min(1, DEFAULT_BUDGET / asked);
  const offering: Offering<Block> = {
    candidates: draft.blocks,
    ranking,
    floor: (isTold ? floorBesideNote : floor) * thrift * thrift,
    isTold,
    known: setting.summary ?? "",
    price: (block, limit) => printer.price(block, limit),
    showing: (event) => draft.showing(event),
  };
  const selection = new Selection(offering, budget - count(opening + closing));
  // Token counts of parts don't add up to that of the whole, so only a recount settles what fits.
  for (;;) {
    const rendering = render(draft.headings, selection.chosen, opening);
    const text = rendering.text + closing;
    const tokens = count(text);
    if (tokens <= budget) return { rendering, selection, text, tokens };
    if (selection.choices.length === 0) return { rendering, selection, text: "", tokens: 0 };
    selection.release(tokens - budget);
  }
}

/**
 * Does all the work that doesn't depend on the budget, and returns the rest.
 * @param summary A summary that will stand beside the packet, which then corrects it and doesn't repeat it.
 */
export function preparePacket(
  transcript: Transcript,
  options: Options,
  scope?: Scope,
  summary?: string,
  sections?: readonly Section[],
): PacketWriter {
  const composition = compose(transcript.messages, options, scope, summary, sections);
  const { page, ranking, count, ledgerOf } = composition;
  return (budget, asked) => {
    const { rendering, selection, text, tokens } = fill(composition, options, budget, asked);
    const { ledger, draft, warnings } = page;
    const receipt = accountFor(
      { ledger, draft, ranking, selection, rendering, count, maskSecrets: options.maskSecrets ?? true },
      {
        engine: getEngine(options.engine).name,
        policy: ranking.policy.name,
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
