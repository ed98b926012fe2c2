import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Reply } from "../../support/providers/replies.ts";
import { type Received, startMockProvider } from "../../support/providers/server.ts";
import { crates, NEEDLE, RULE, write } from "../support.ts";
import type { Sandbox } from "./sandbox.ts";

/** The mock's summary drops every fact. OpenCode 2 insists on the heading, and Claude Code on tags around it. */
export const LOSSY_SUMMARY = "## Objective\nSome work was done.";

export type Call = Omit<NonNullable<Reply["calls"]>[number], "id">;

export interface Script {
  /** One call for each of the agent's requests. After the last, it says that it is done. */
  steps: (Call & Pick<Reply, "inputTokens" | "thinking">)[];
  isSummaryRequest: (request: Received) => boolean;
}

/** Files for the agent to read: `crates-1.txt` and so on. */
export function writeCrates({ project }: Sandbox, files = 2) {
  for (let file = 1; file <= files; file++) write(join(project, `crates-${file}.txt`), crates(file));
}

/** A strict mock model that follows a script, and sorts what it receives. */
export async function startModel({ steps, isSummaryRequest }: Script) {
  const agent: Received[] = [];
  const summariser: Received[] = [];
  const provider = await startMockProvider({
    reply(request) {
      if (isSummaryRequest(request)) {
        summariser.push(request);
        return { text: `<summary>\n${LOSSY_SUMMARY}\n</summary>` };
      }
      if (!request.body.tools?.length) return { text: "A title" };
      const step = steps[agent.push(request) - 1];
      if (!step) return { text: "Done." };
      const { inputTokens, thinking, ...call } = step;
      return { inputTokens, thinking, calls: [{ id: `call_${agent.length}`, ...call }] };
    },
  });
  onTestFinished(async () => {
    await provider.close();
    expect(provider.requests.flatMap(({ problems }) => problems)).toEqual([]);
  });
  return { url: provider.url, agent, summariser };
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The conversation in a request, without the tools, one of which speaks of packets. */
export function conversationOf({ body }: Received) {
  return stringsIn(
    body.messages ?? body.contents ?? body.input.filter(({ type }: { type: string }) => type !== "additional_tools"),
  ).join("\n");
}

/** Only whole packets count, so one that the host has cut is missed. */
export function packetsIn(request: Received) {
  return conversationOf(request).match(/<context-ledger v=[\s\S]*?<\/context-ledger>/g) ?? [];
}

export function expectOnePacket(request: Received, ...facts: string[]) {
  const packets = packetsIn(request);
  expect(packets).toHaveLength(1);
  for (const fact of [RULE, ...facts]) expect(packets[0]).toContain(fact);
  return packets[0] as string;
}

export function expectRecalled(before: Received, after: Received) {
  expect(conversationOf(before)).not.toContain(NEEDLE);
  expect(conversationOf(after)).toContain(NEEDLE);
}
