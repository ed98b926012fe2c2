import { getEngine } from "../bindings/engines.ts";
import { counterFor } from "../bindings/tokenizer.ts";
import { inForce, type Standing, standingMaterial } from "../harnesses/standing.ts";
import { buildLedger, type Ledger } from "../ledger/ledger.ts";
import { findNote } from "../ledger/prose/note.ts";
import type { Options } from "../options.ts";
import { getPolicy, precisionFrontier } from "../rank/policies.ts";
import { Ranking } from "../rank/ranking.ts";
import type { Message, Part } from "../transcript/transcript.ts";
import { Page } from "./page.ts";
import { Printer } from "./print.ts";
import { readPacket } from "./read-back.ts";
import type { Section } from "./section.ts";
import { SECTIONS } from "./sections/index.ts";
import type { Scope, Setting } from "./setting.ts";

/** All that a packet could say, ranked and ready to print. None of it depends on the budget. */
export interface Composition {
  readonly page: Page;
  readonly ranking: Ranking;
  readonly printer: Printer;
  readonly count: (text: string) => number;
  readonly ledgerOf: (messages: readonly Message[]) => Ledger;
}

/** Leading system messages are emptied rather than removed, so that every message keeps its index. */
function historyBefore(messages: readonly Message[], end: number): Message[] {
  const first = messages.findIndex(({ role }) => role !== "system");
  return messages
    .slice(0, end)
    .map((message, at) => (first < 0 || at < first ? { role: "system", parts: [], position: {} } : message));
}

function holdsNote({ role, parts }: Message): boolean {
  return role === "assistant" && parts.some((part) => part.type === "text" && findNote(part.text));
}

/** Instruction files and the like, in versions that a newer one has replaced. */
function outdatedMaterial(messages: readonly Message[], holdsStanding: Scope["holdsStanding"]): Setting["unquoted"] {
  const material: (Standing & { source: Part })[] = [];
  messages.forEach((message, at) => {
    if (holdsStanding?.(at) ?? true)
      for (const item of standingMaterial(message, at, messages))
        material.push({ source: message.parts[item.part] as Part, ...item });
  });
  const current = new Set(inForce(material));
  // An earlier plan is part of the story, and is quoted in its place.
  const outdated = material.filter((item) => !current.has(item) && item.kind !== "plan");
  return outdated.map(({ source, start, end }) => ({ part: source, start, end }));
}

export function compose(
  messages: readonly Message[],
  options: Options,
  scope?: Scope,
  summary?: string,
  sections: readonly Section[] = SECTIONS,
): Composition {
  const { maskSecrets = true, pins = [] } = options;
  const policy = getPolicy(options.policy);
  const engine = getEngine(options.engine);
  const count = counterFor(engine, options.tokenizer);
  const weights = policy.weights ?? precisionFrontier.weights;
  const readers = { engine, weights, readPacket, mostStatements: scope?.mostStatements };
  const ledgerOf = (history: readonly Message[]): Ledger =>
    buildLedger(history, readers, options, scope?.promptDirectory);

  const ledger = ledgerOf(scope ? historyBefore(messages, scope.cut) : messages);
  const movedAt = scope?.movedAt ?? scope?.cut ?? 0;
  const hasLaterNote = scope && messages.slice(scope.cut, movedAt).some(holdsNote);
  const page = new Page(ledger, {
    pins,
    summary,
    unquoted: [
      ...(scope?.standing ?? []),
      ...outdatedMaterial(scope ? messages.slice(0, movedAt) : messages, scope?.holdsStanding),
    ],
    later: scope && messages.slice(scope.cut),
    withLaterNote: hasLaterNote ? ledgerOf(historyBefore(messages, movedAt)) : undefined,
  });
  for (const { heading, layout, draft, closing } of sections) {
    const close = closing && ((leftOut: number): string => closing(page, leftOut));
    draft(page, page.draft.add(undefined, { head: [heading], layout, closing: close }));
  }
  const ranking = new Ranking(ledger, page.draft.blocks, policy, engine);
  return {
    page,
    ranking,
    printer: new Printer(maskSecrets, ledger.root, count, page.draft.blocks.length),
    count,
    ledgerOf,
  };
}
