import { getEngine } from "../bindings/engines.ts";
import { counterFor } from "../bindings/tokenizer.ts";
import { CLOSING_TAG, OPENING_TAG } from "../ledger/carried/frame.ts";
import { buildLedger } from "../ledger/ledger.ts";
import { type Options, parseOptions } from "../options.ts";
import { readTranscript } from "../transcript/read.ts";
import type { Message, Part, Transcript } from "../transcript/transcript.ts";
import { accountFor } from "./account.ts";
import { footer, preamble } from "./footer.ts";
import { weights as defaultWeights } from "./policies/precision-frontier.ts";
import { getPolicy } from "./policies/registry.ts";
import { Printer } from "./print.ts";
import type { Packet } from "./receipt.ts";
import { type Rendering, render } from "./render.ts";
import { draftChecks } from "./sections/checks.ts";
import { draftDeadEnds } from "./sections/dead-ends.ts";
import { draftEffects } from "./sections/effects.ts";
import { draftFiles } from "./sections/files.ts";
import { draftGoal } from "./sections/goal.ts";
import { Page } from "./sections/page.ts";
import { draftPins } from "./sections/pins.ts";
import { draftState } from "./sections/state.ts";
import { draftTasks } from "./sections/tasks.ts";
import { draftTimeline } from "./sections/timeline.ts";
import { Selection } from "./selection.ts";

export const DEFAULT_BUDGET = 4000;
/** The preamble and the footer go where they would take more than this share of the budget. */
const LARGEST_FRAME_SHARE = 0.25;
const TOKENS_PER_NAME_CONSIDERED = 7;

/** The part of a request that a packet replaces. The leading system messages and all from `cut` on stay. */
export interface Scope {
  readonly cut: number;
  /** The kept results that had to be shortened. */
  readonly shortened?: ReadonlySet<Part>;
}

/** Kept system messages are emptied rather than removed, so that every message keeps its index. */
function replacedMessages(messages: readonly Message[], { cut }: Scope): Message[] {
  const first = messages.findIndex(({ role }) => role !== "system");
  return messages
    .slice(0, cut)
    .map((message, at) => (first < 0 || at < first ? { role: "system", parts: [], position: {} } : message));
}

export function writePacket(transcript: Transcript, options: Options, scope?: Scope): Packet {
  const { budget = DEFAULT_BUDGET, maskSecrets = true, pins = [] } = options;
  const policy = getPolicy(options.policy);
  const engine = getEngine(options.engine);
  const count = counterFor(engine, options.tokenizer);
  const weights = policy.weights ?? defaultWeights;
  const ledger = buildLedger(
    scope ? replacedMessages(transcript.messages, scope) : transcript.messages,
    engine,
    weights,
    options,
  );

  const page = new Page(ledger);
  const told = draftGoal(page, scope !== undefined);
  const pinWarnings = draftPins(page, pins);
  draftState(page);
  draftChecks(page, told);
  draftTasks(page);
  draftEffects(page);
  draftDeadEnds(page);
  draftFiles(page, Math.ceil(budget / TOKENS_PER_NAME_CONSIDERED));
  draftTimeline(page);

  const printer = new Printer(maskSecrets, ledger.root);
  const full = [
    `${OPENING_TAG}\n${preamble(scope !== undefined)}`,
    `\n\n${printer.print(footer(ledger, options))}\n${CLOSING_TAG}`,
  ];
  const [opening = "", closing = ""] =
    count(full.join("")) <= budget * LARGEST_FRAME_SHARE ? full : [OPENING_TAG, `\n${CLOSING_TAG}`];
  const selection = new Selection(page.draft, policy, printer, count, budget - count(opening + closing));

  // Token counts of parts don't add up to that of the whole, so only a recount settles it.
  let rendering: Rendering;
  let tokens: number;
  for (;;) {
    rendering = render(page.draft.root, selection.chosen, opening);
    tokens = count(rendering.text + closing);
    if (tokens <= budget || selection.chosen.size === 0) break;
    selection.release(tokens - budget);
  }
  const text = tokens <= budget ? rendering.text + closing : "";

  const receipt = accountFor(
    { ledger, draft: page.draft, chosen: selection.chosen, rendering, count, maskSecrets },
    {
      engine: engine.name,
      policy: policy.name,
      format: transcript.format,
      budget,
      warnings: [...transcript.warnings, ...(scope?.cut === 0 ? [] : pinWarnings)],
    },
    scope && { ...scope, ledger: () => buildLedger(transcript.messages, engine, weights, options) },
  );
  return { text, tokens: text === "" ? 0 : tokens, receipt };
}

/**
 * Renders a conversation as a `<context-ledger>` packet within a token budget.
 * @param input A request body, a bare message array, the text of a log, or the result of `readLog`.
 */
export function buildPacket(input: unknown, options?: Options): Packet {
  const parsed = parseOptions(options);
  return writePacket(readTranscript(input), parsed);
}
