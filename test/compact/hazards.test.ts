import { describe, expect, test } from "vitest";
import { compact } from "../../src/compact/compact.ts";
import { recall } from "../../src/compact/recall.ts";
import { generateConversation, randomSource } from "../support/conversation.ts";
import { validate } from "../support/providers/validate.ts";
import { ALL_FORMATS, entriesOf, type Json, toRequest } from "../support/requests.ts";
import { budgetsBetween, deepFreeze, longConversation, numberedLines, recount, step } from "./helpers.ts";

describe.each(ALL_FORMATS)("in %s", (format) => {
  const withEnding = (...ending: Parameters<typeof longConversation>) =>
    deepFreeze(toRequest(format, longConversation(...ending)));
  const lastEntry = (request: Json) => entriesOf(format, request).at(-1);

  test("calls, their results and their reasoning stay or go together, wherever the cut falls", () => {
    const turns = generateConversation({ seed: 5, steps: 40, thinking: 0.5, userShare: 0.3, resultLines: 8 });
    const request = toRequest(format, turns);
    for (const budget of budgetsBetween(700, 2500)) {
      const { status, request: sent } = compact(request, { budget });
      expect([status, validate(format, sent)]).toEqual(["compacted", []]);
    }
  });

  test("one user message and 300 tool steps are cut between steps", () => {
    const request = toRequest(format, generateConversation({ steps: 300, userShare: 0 }));
    const { request: sent } = compact(request, { budget: 6000 });
    expect(validate(format, sent)).toEqual([]);
    expect(entriesOf(format, sent).length).toBeGreaterThan(10);
    expect(recount(sent)).toBeLessThanOrEqual(6000);
  });

  test("a call with a 15 KB argument is kept whole or not at all", () => {
    const content = numberedLines(450);
    const write = step("write", { path: "big.txt", content }, "Wrote big.txt");
    for (const request of [withEnding(write), withEnding(write, step("read", { path: "a.ts" }, "ok"))]) {
      const kept = [2000, 14_000].map((budget) => {
        const { status, request: sent } = compact(request, { budget });
        expect([status, validate(format, sent)]).toEqual(["compacted", []]);
        return entriesOf(format, sent).filter((entry) =>
          /"name":"write"|"toolName":"write"/.test(JSON.stringify(entry)),
        );
      });
      expect(kept[0]).toEqual([]);
      expect(entriesOf(format, request)).toContain(kept[1]?.[0]);
    }
  });

  test("a system prompt over the budget gives cannot-fit, with the figures", () => {
    const request = toRequest(format, longConversation(), { system: numberedLines(300) });
    for (const trigger of [undefined, 4000]) {
      const { status, request: sent, packet, receipt } = compact(request, { budget: 2000, trigger });
      expect([status, packet, receipt.shortfall?.cause]).toEqual(["cannot-fit", null, "system-and-tools"]);
      expect(sent).toBe(request);
      expect(receipt.shortfall?.systemAndToolsTokens).toBeGreaterThan(recount(numberedLines(300)));
      expect(receipt.events.length).toBeGreaterThan(0);
    }
  });

  test("the user's newest message is never cut, and the receipt names a budget that would do", () => {
    const request = withEnding({ role: "user", text: numberedLines(300) });
    const { status, receipt } = compact(request, { budget: 2000 });
    expect([status, receipt.shortfall?.cause]).toEqual(["cannot-fit", "newest-step"]);
    const retry = compact(request, { budget: receipt.shortfall?.neededTokens });
    expect(retry.status).toBe("compacted");
    expect(lastEntry(retry.request)).toBe(lastEntry(request));
  });

  test("a newest result over the budget is shortened around its failure, with a pointer to the rest", () => {
    const failure = " FAIL  test/tax.test.ts > rounds once\nAssertionError: expected 3 to be 2";
    const log = `${numberedLines(1500)}\n${failure}\n${numberedLines(1500)}`;
    const request = withEnding(step("bash", { command: "npm test" }, log, "a small result"));
    const { request: sent, receipt } = compact(request, { budget: 3000 });
    const text = JSON.stringify(entriesOf(format, sent).slice(-2));
    expect(validate(format, sent)).toEqual([]);
    expect(recount(sent)).toBeLessThanOrEqual(3000);
    for (const kept of ["line 0:", "rounds once", "expected 3 to be 2", "line 1499:", "a small result"])
      expect(text).toContain(kept);

    const [, pointer = "", offset] = /left out, at (\w+\.(\d+)) …/.exec(text) ?? [];
    expect(recall(request, pointer)[0]?.text).toContain(log.slice(Number(offset), Number(offset) + 200).trim());
    expect(receipt.events.some(({ fate, source }) => fate === "shortened" && source.end > 10_000)).toBe(true);
    expect(compact(sent, { budget: 3000 }).status).toBe("unchanged");
  });

  test("a result of the recall tool is shortened where nothing else fits", () => {
    const request = withEnding(step("look_back", { query: "tax" }, numberedLines(1500)));
    const { status, request: sent } = compact(request, { budget: 3000, recallTool: "look_back" });
    expect([status, validate(format, sent)]).toEqual(["compacted", []]);
    expect(recount(sent)).toBeLessThanOrEqual(3000);
    expect(JSON.stringify(lastEntry(sent))).toMatch(/line 0:.*left out; look_back .*line 1499:/);
  });

  test("a large result of the recall tool is passed on untouched", () => {
    const request = withEnding(step("look_back", { query: "tax" }, numberedLines(250)));
    const budget = recount(numberedLines(250)) + 300;
    const { status, request: sent } = compact(request, { budget, recallTool: "look_back" });
    expect(status).toBe("compacted");
    expect(lastEntry(sent)).toBe(lastEntry(request));
    expect(lastEntry(compact(request, { budget }).request)).not.toBe(lastEntry(request));
  });
});

const anthropic = (...ending: Parameters<typeof longConversation>) =>
  toRequest("anthropic", longConversation(...ending));

describe("results that a user message follows", () => {
  const followed = (name: string, result: string) => {
    const request = toRequest("openai-chat", longConversation(step(name, { query: "tax" }, result)));
    request.messages.push({ role: "user", content: "Open tabs: tax.ts" });
    return deepFreeze(request);
  };

  test.each([undefined, 6000])("are shortened rather than cut unread, with trigger %s", (trigger) => {
    const request = followed("grep", numberedLines(2000));
    const { request: sent } = compact(request, { budget: 3000, trigger });
    expect(validate("openai-chat", sent)).toEqual([]);
    expect(recount(sent)).toBeLessThanOrEqual(3000);
    expect(sent.messages.at(-2).content).toMatch(/^line 0:.*left out.*line 1999:/s);
    expect(sent.messages.at(-1)).toBe(request.messages.at(-1));
  });

  test("stay whole where they were recalled", () => {
    const request = followed("recall", numberedLines(250));
    const { request: sent } = compact(request, { budget: recount(numberedLines(250)) + 300 });
    expect(sent.messages.at(-2)).toBe(request.messages.at(-2));
  });
});

test("a harness's reminder doesn't keep a huge call from being folded, but the user's words do", () => {
  const statusWith = (text: string) => {
    const request = anthropic(step("write", { path: "big.txt", content: numberedLines(900) }, "ok"));
    request.messages.at(-1).content.push({ type: "text", text });
    return compact(request, { budget: 3000 }).status;
  };
  const reminder = "<system-reminder>The todo list is empty.</system-reminder>\n";
  expect([reminder, `${reminder}Now undo that.`].map(statusWith)).toEqual(["compacted", "cannot-fit"]);
});

test("a result that has no text to shorten is never counted as shortened", () => {
  const request = toRequest("openai-responses", longConversation());
  const tools = [{ type: "function", name: "deploy", description: numberedLines(900) }];
  request.input.push(
    { type: "tool_search_call", call_id: "search", arguments: {} },
    { type: "tool_search_output", call_id: "search", tools },
  );
  const { status, receipt } = compact(request, { budget: 3000 });
  expect(status).toBe("cannot-fit");
  expect(receipt.shortfall?.neededTokens).toBeGreaterThan(recount(tools));
});

test("the shortfall names the least budget that would do", () => {
  const request = anthropic(step("write", { path: "big.txt", content: numberedLines(900) }, "ok"));
  const needed = compact(request, { budget: 10 }).receipt.shortfall?.neededTokens ?? 0;
  const statuses = [needed - 1, needed].map((budget) => compact(request, { budget }).status);
  expect(statuses).toEqual(["cannot-fit", "compacted"]);
});

test("an aborted call leaves no new orphan, and doesn't hold the cut back", () => {
  const request = toRequest("openai-chat", longConversation());
  const results = request.messages.filter(({ role }: Json) => role === "tool");
  request.messages = request.messages.filter((message: Json) => ![results[1], results.at(-4)].includes(message));
  const { status, request: sent } = compact(request, { budget: 5000 });
  expect(status).toBe("compacted");
  expect(validate("openai-chat", sent)).toEqual([expect.stringContaining(results.at(-4).tool_call_id)]);
});

test("a result that comes long after its call is never left without it", () => {
  const request = toRequest("openai-responses", longConversation());
  const first = request.input.findIndex(({ type }: Json) => type === "function_call_output");
  request.input.push(...request.input.splice(first, 1));
  for (const trigger of [undefined, 6000]) {
    const { status, request: sent } = compact(request, { budget: 3000, trigger });
    expect([status, validate("openai-responses", sent)]).toEqual(["compacted", []]);
  }
});

test("base64 and Chinese are counted, not estimated from their length", () => {
  const { upTo } = randomSource(3);
  const base64 = Buffer.from(Array.from({ length: 750_000 }, () => upTo(255))).toString("base64");
  for (const text of [base64, "把账单代码改成整数分,不要动上游目录。".repeat(2000)]) {
    const { request: sent, receipt } = compact(anthropic(step("read", { path: "a" }, text)), { budget: 4000 });
    expect(receipt.tokensBefore).toBeGreaterThan(text.length / 2);
    expect(recount(sent)).toBeLessThanOrEqual(4000);
    expect(recount(sent.messages.at(-1))).toBeGreaterThan(1500);
  }
}, 30_000);

test("a cut inside a result never splits a character", () => {
  for (const budget of budgetsBetween(900, 1200)) {
    const { request: sent } = compact(anthropic(step("read", { path: "a" }, "🙂a".repeat(5000))), { budget });
    expect(sent.messages.at(-1).content[0].content.isWellFormed()).toBe(true);
  }
});

test("a shortened result keeps its picture and its cache mark", () => {
  const request = anthropic(step("read", { path: "a" }, ""));
  const picture = { type: "image", source: { type: "url", url: "https://example.com/a.png" } };
  const text = { type: "text", text: numberedLines(2000), cache_control: { type: "ephemeral" } };
  request.messages.at(-1).content[0].content = [text, picture];
  expect(compact(request, { budget: 6000 }).request.messages.at(-1).content[0].content).toEqual([
    { ...text, text: expect.stringContaining("characters left out") },
    picture,
  ]);
});

test("strings and blocks with cache marks give the same cut and the same packet", () => {
  const marked = anthropic();
  for (const message of marked.messages)
    if (typeof message.content === "string")
      message.content = [{ type: "text", text: message.content, cache_control: { type: "ephemeral" } }];
  for (const trigger of [undefined, 5000]) {
    const [first, second] = [anthropic(), marked].map((request) => compact(request, { budget: 2500, trigger }));
    expect([second?.receipt.cut, second?.packet]).toEqual([first?.receipt.cut, first?.packet]);
  }
});

test("a recall tool is named only where one is registered", () => {
  const request = anthropic(step("read", { path: "a" }, numberedLines(2000)));
  expect(JSON.stringify(compact(request, { budget: 3000 }).request)).not.toMatch(/recall/i);
  const { packet, request: sent } = compact(request, { budget: 3000, recallTool: "look_back" });
  expect(packet).toContain("look_back");
  expect(JSON.stringify(sent.messages.at(-1))).toContain("look_back");
});

test("the receipt names the files whose contents were dropped", () => {
  const read = (path: string) => step("read", { path }, numberedLines(5));
  const [goal, ...rest] = longConversation(read("src/new.ts"));
  const request = toRequest("anthropic", [goal, read("src/old.ts"), ...rest] as Json);
  const { droppedFiles } = compact(request, { budget: 3000 }).receipt;
  expect(droppedFiles).toContain("src/old.ts");
  expect(droppedFiles).not.toContain("src/new.ts");
});

describe("entries that no packet can stand for", () => {
  test("Anthropic's changes of tools follow the packet, as one system entry before an assistant turn", () => {
    const request = anthropic();
    const change = (type: string) => ({
      type,
      tool: { type: "tool_reference", name: type === "tool_removal" ? "bash" : "edit" },
    });
    const system = (type: string) => ({ role: "system", content: [change(type)] });
    request.messages.splice(3, 0, system("tool_addition"));
    request.messages.splice(1, 0, system("tool_removal"));
    request.messages.push({ role: "system", content: "The build is frozen." });
    for (const budget of budgetsBetween(1500, 4000)) {
      const { request: sent } = compact(request, { budget });
      expect(validate("anthropic", sent)).toEqual([]);
      expect(sent.messages[1]).toEqual({ role: "system", content: [change("tool_removal"), change("tool_addition")] });
      expect(sent.messages.at(-1)).toBe(request.messages.at(-1));
    }
  });

  test("Responses keeps its tools first, its encrypted summary before the packet, and its trigger last", () => {
    const request = toRequest("openai-responses", longConversation());
    const tools = { type: "additional_tools", role: "developer", tools: [] };
    const summary = { type: "compaction", encrypted_content: "gAAAA" };
    request.input = [tools, request.input[0], summary, ...request.input.slice(1), { type: "compaction_trigger" }];
    const { request: sent } = compact(request, { budget: 3000 });
    expect(validate("openai-responses", sent)).toEqual([]);
    expect(sent.input.slice(0, 3)).toMatchObject([tools, summary, { role: "user" }]);
    expect(sent.input.at(-1).type).toBe("compaction_trigger");
  });

  test("a developer's instruction in mid-conversation lives on in the packet", () => {
    const request = toRequest("openai-chat", longConversation());
    request.messages.splice(2, 0, { role: "developer", content: "Never run the deploy script." });
    expect(compact(request, { budget: 3000 }).packet).toContain("Never run the deploy script.");
  });
});
