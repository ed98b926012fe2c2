import { countTokens } from "../../src/count-tokens.ts";
import { keepNewest, maskOldResults } from "../../src/eval/methods/baselines.ts";
import { packetAndTail } from "../../src/eval/methods/plan.ts";
import { keeps, plain } from "../../src/eval/score.ts";
import { writePacket } from "../../src/packet/packet.ts";
import { precisionFrontier, registerPolicy } from "../../src/rank/policies.ts";
import type { Example } from "./examples.ts";
import { fitRanking } from "./fit.ts";

/** What is scored, by its title. */
export const SETTINGS: Readonly<Record<string, (example: Example, policy: string) => string>> = {
  "Packet, 4,000 tokens": ({ history }, policy) => writePacket(history, { budget: 4000, policy }).text,
  "Masking old results, 4,000": ({ history }) => maskOldResults(history.messages, 4000, countTokens),
  "Sliding window, 4,000": ({ history }) => keepNewest(history.messages, 4000, countTokens),
  "Packet, 16,000": ({ history }, policy) => writePacket(history, { budget: 16_000, policy }).text,
  "`compact`, 16,000": ({ history }, policy) => packetAndTail(history, { budget: 16_000, policy }),
  "Masking old results, 16,000": ({ history }) => maskOldResults(history.messages, 16_000, countTokens),
  "Sliding window, 16,000": ({ history }) => keepNewest(history.messages, 16_000, countTokens),
};

/** One fact, and whether it was kept by weights that never saw its author. */
export interface Outcome {
  readonly setting: string;
  readonly author: string;
  readonly kind: string;
  readonly isKept: boolean;
}

/** Fits on all authors but one, runs the product on that one's logs, and does so for each in turn. */
export function scoreHeldOut(examples: readonly Example[], onAuthor: (author: string) => void): Outcome[] {
  return [...new Set(examples.map(({ author }) => author))].flatMap((author) => {
    onAuthor(author);
    const name = `without-${author}`;
    registerPolicy({
      ...precisionFrontier,
      name,
      ranking: fitRanking(examples.filter((each) => each.author !== author)),
    });
    const own = examples.filter((each) => each.author === author && each.source !== "summary-kept");
    return Object.entries(SETTINGS).flatMap(([setting, write]) =>
      own.flatMap((example) => {
        const text = plain(write(example, name));
        return example.facts.map((fact) => ({ setting, author, kind: fact.kind, isKept: keeps(text, fact) }));
      }),
    );
  });
}
