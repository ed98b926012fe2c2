/** Seeded conversations of a coding agent, in no particular format. `requests.ts` writes them as requests. */

export interface Call {
  id: string;
  name: string;
  input: Record<string, unknown>;
  result: string;
  failed?: boolean;
}

export interface Step {
  role: "agent";
  thinking?: string;
  /** What the provider returned with the thinking. `replay` fills it in. */
  signature?: string;
  text?: string;
  calls: Call[];
  /** What the user typed while the calls ran. */
  interjection?: string;
}

export type Turn = { role: "user"; text: string } | Step;

export interface ConversationOptions {
  seed?: number;
  steps?: number;
  /** The share of steps that think. With any, each turn's first step does. */
  thinking?: number;
  /** The share of steps after which the user speaks. */
  userShare?: number;
  /** The most lines in an ordinary result. */
  resultLines?: number;
}

export const RULE = "Never edit anything under vendor/, it is synced from upstream.";

const NOUNS = ["invoice", "ledger", "session", "basket", "refund", "coupon", "parcel", "tariff", "account", "export"];
const VERBS = ["parse", "load", "merge", "render", "settle", "verify", "queue", "split"];
const ASIDES = ["", "", "", " // 税込みの金額", " // déjà vérifié", " // 🚧 rework"];

export function randomSource(seed: number) {
  let state = seed >>> 0;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
  const upTo = (most: number) => 1 + Math.floor(next() * most);
  return { next, upTo, pick: <Item>(items: readonly Item[]) => items[upTo(items.length) - 1] as Item };
}

export function generateConversation(options: ConversationOptions = {}): Turn[] {
  const { seed = 1, steps = 40, thinking = 0, userShare = 0.12, resultLines = 30 } = options;
  const { next, upTo, pick } = randomSource(seed);
  const symbol = () => `${pick(VERBS)}_${pick(NOUNS)}`;
  const path = () => `src/${pick(NOUNS)}/${pick(VERBS)}.ts`;
  const line = () => `  const ${pick(NOUNS)}${upTo(99)} = ${symbol()}(${upTo(9999)});${pick(ASIDES)}`;
  const code = (lines: number) => Array.from({ length: lines }, line).join("\n");
  let calls = 0;

  function call(): Call {
    const id = `call_${seed}_${++calls}`;
    const kind = next();
    if (kind < 0.5) return { id, name: "read", input: { path: path() }, result: code(upTo(resultLines)) };
    if (kind < 0.75) {
      const input = { path: path(), old_string: code(1), new_string: code(upTo(4)) };
      return { id, name: "edit", input, result: `Edited ${input.path}` };
    }
    const input = { command: `npx vitest run test/${pick(NOUNS)}.test.ts` };
    if (kind < 0.9) return { id, name: "bash", input, result: ` Tests  ${upTo(40)} passed` };
    const result = ` FAIL  test/shop.test.ts > ${symbol()}\nAssertionError: expected ${upTo(9)} to be 0\n Tests  1 failed`;
    return { id, name: "bash", input, result, failed: true };
  }

  const turns: Turn[] = [{ role: "user", text: `Move the billing code to integer cents. ${RULE}` }];
  for (let count = 1; count <= steps; count++) {
    const thinks = thinking > 0 && (turns.at(-1)?.role === "user" || next() < thinking);
    const step: Step = { role: "agent", calls: [] };
    if (thinks) step.thinking = `Step ${count}: ${symbol()} may round twice, so look at ${path()} first.`;
    turns.push(step);
    if (next() < userShare) {
      step.text = `I changed ${symbol()} in ${path()}, because it rounded before adding tax.`;
      turns.push({ role: "user", text: `Now make ${symbol()} handle order ${upTo(9999)} too.` });
      continue;
    }
    if (next() < 0.4) step.text = `Next I'll check ${symbol()}.`;
    step.calls = Array.from({ length: next() < 0.25 ? 1 + upTo(2) : 1 }, call);
    if (next() < userShare / 3) step.interjection = `Also keep ${symbol()} exported.`;
  }
  return turns;
}
