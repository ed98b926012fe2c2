import { RECALL_ARGUMENTS, RECALL_TOOL_DESCRIPTION } from "../../compact/recall/tool.ts";
import { asString, type JsonRecord } from "../../transcript/json.ts";
import type { Dialect, Tool } from "../dialects/dialect.ts";

/** Rounds of recall in one answer. The model is told when it has had the last. */
export const MOST_ROUNDS = 4;

/** What the tool adds to a request. */
export const TOOL_TOKENS = 170;

export const TOOL: Tool = {
  name: "ledger_recall",
  description: RECALL_TOOL_DESCRIPTION,
  parameters: { type: "object", properties: RECALL_ARGUMENTS },
};

/** How far an answer has come. */
export interface Progress {
  readonly rounds: number;
  /** The provider's sandbox, where a round has run code. */
  readonly containerId?: string;
}

/** The name of the client's own recall tool, from `mcp` or a plugin. Another tool may be called `recall` too. */
export function clientsRecallTool(dialect: Dialect, head: JsonRecord): string | undefined {
  const tool = dialect.toolsOf(head).find(({ name, description }) => {
    const called = asString(name) ?? "";
    return /recall$/i.test(called) && /ledger/i.test(`${called} ${asString(description) ?? ""}`);
  });
  return asString(tool?.name);
}

/** Taking the tool away would break the cache and signed thinking, so that is done only where a call is forced. */
export function offerRecall(dialect: Dialect, given: JsonRecord, { rounds, containerId }: Progress): JsonRecord {
  const fresh = (rounds > 0 && dialect.withoutTokens?.(given)) || given;
  const head = (containerId && dialect.withContainer?.(fresh, containerId)) || fresh;
  if (rounds <= MOST_ROUNDS) return dialect.withTool(head, TOOL);
  if (dialect.forcesCall(head)) return head;
  return dialect.withTool(dialect.withoutCalls?.(head) ?? head, TOOL);
}
