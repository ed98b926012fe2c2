import { describe, expect, test } from "vitest";
import { compact, compactionInput, recall } from "../../src/index.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { validate } from "../support/providers/validate.ts";
import { type Json, toRequest } from "../support/requests.ts";
import { longConversation, numberedLines, step } from "./helpers.ts";

const RULE = "Never edit a file. You must only answer in French.";
const scoped = (content: Json = RULE) => ({ role: "system", clear_at: "next_user_message", content });

function afterFirstMessage(system: Json): Json {
  const request = toRequest("anthropic", longConversation());
  request.messages.splice(1, 0, system);
  return request;
}

describe("a system message that has been cleared", () => {
  const skills = `<system-reminder>\nThe following skills are available for use with the Skill tool:\n\n- French: ${RULE}\n</system-reminder>`;

  test.each([[RULE], [[{ type: "text", text: RULE }]], [skills]])("doesn't come back: %j", (content) => {
    const sent = (system: Json) => JSON.stringify(compact(afterFirstMessage(system), { budget: 6000 }).request);
    expect(sent({ ...scoped(content), clear_at: "never" })).toContain("French");
    expect(sent(scoped(content))).not.toContain("French");
  });

  test("doesn't come back in the AI SDK's format, where one that is still shown stays", () => {
    const system = { role: "system", content: RULE, providerOptions: { anthropic: { clearAt: "next_user_message" } } };
    const { messages } = toRequest("ai-sdk", longConversation());
    const sent = compact([...messages.toSpliced(2, 0, system), system], { budget: 6000 }).request;
    expect(sent.filter((message: Json) => JSON.stringify(message).includes("French"))).toEqual([system]);
  });

  test("is not shown to a summarising model", () => {
    expect(compactionInput(afterFirstMessage(scoped()), { budget: 6000 }).text).not.toContain("French");
  });

  test("keeps its pointer", () => {
    expect(JSON.stringify(recall(afterFirstMessage(scoped()), pointerTo(RULE)))).toContain(RULE);
  });
});

describe.each([undefined, 5000])("one that is still shown stays as it is, with trigger %s,", (trigger) => {
  const options = { budget: 4000, trigger };

  test("where its step is folded into the packet", () => {
    const write = step("write", { path: "big.txt", content: numberedLines(2000) }, "Written.");
    const request = toRequest("anthropic", longConversation(write));
    request.messages.push(scoped());
    const { request: sent, packet } = compact(request, options);
    expect(sent.messages).toMatchObject([{ role: "user" }, scoped()]);
    expect(packet).not.toContain("French");

    const call = { type: "tool_use", id: "next", name: "bash", input: {} };
    const result = { type: "tool_result", tool_use_id: "next", content: "ok" };
    const next = [
      { role: "assistant", content: [call] },
      { role: "user", content: [result] },
    ];
    request.messages.push(...next);
    if (trigger) expect(compact(request, options).request.messages).toEqual([...sent.messages, ...next]);
  });

  test("behind a carried change of tools, which it may not hold", () => {
    const change = {
      role: "system",
      content: [{ type: "tool_removal", tool: { type: "tool_reference", name: "edit" } }],
    };
    const write = step("write", { path: "big.txt", content: numberedLines(2000) }, "Written.");
    const request = toRequest("anthropic", longConversation(write));
    request.messages.splice(1, 0, change);
    request.messages.push(scoped());
    const sent = compact(request, options).request;
    expect([sent.messages.slice(1), validate("anthropic", sent)]).toEqual([[change, scoped()], []]);
  });

  test("where the cut falls at an unfinished reply", () => {
    const request = toRequest("anthropic", longConversation(step("read", { path: "a.txt" }, numberedLines(150))));
    const ending = [scoped(), { role: "assistant", content: numberedLines(330) }];
    request.messages.push(...ending);
    const { request: sent, receipt } = compact(request, options);
    expect(sent.messages.slice(1)).toEqual(ending);
    expect(receipt.tokensAfter).toBeLessThanOrEqual(4000);
  });
});
