import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import type { RequiredFact } from "../case.ts";

const span = z.string().check(z.regex(/[^\s`*]/));
const factSchema = z.object({
  fact: z.string(),
  evidence: z.array(z.array(span).check(z.minLength(1))).check(z.minLength(1)),
  kind: z.optional(z.string()),
  mustPreserve: z.optional(z.boolean()),
});

/** One entry of a facts file. Goals and rules are must-preserve unless it says otherwise. */
export type LabelledFact = Pick<RequiredFact, "fact" | "evidence"> & Partial<RequiredFact>;

export function parseFacts(value: unknown): RequiredFact[] {
  const result = z.array(factSchema).safeParse(value);
  if (!result.success) {
    const [index, key] = result.error.issues[0]?.path ?? [];
    const fault =
      index === undefined ? "they are no JSON array" : `entry ${String(index)} has no valid ${String(key ?? "keys")}`;
    const expected = '[{ "fact": "…", "evidence": [["exact words"]] }]';
    throw new ContextLedgerError("malformed-input", `The facts can't be used: ${fault}. Expected ${expected}`);
  }
  return result.data.map(({ fact, evidence, kind = "fact", mustPreserve = kind === "goal" || kind === "rule" }) => ({
    kind,
    fact,
    evidence,
    mustPreserve,
  }));
}
