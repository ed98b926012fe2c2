import { describe, expect, test } from "vitest";
import { compact, compactBytes, createCache, recall } from "../../src/index.ts";
import { generateConversation } from "../support/conversation.ts";
import { validate } from "../support/providers/validate.ts";
import { type Json, toRequest } from "../support/requests.ts";
import { everyCut, longConversation, numberedLines, step, withEarly } from "./helpers.ts";

const FORMAT = "openai-responses";
const update = (settings: Json) => ({ type: "configuration_update", ...settings });
const ofType = (sent: Json, type: string) => sent.input.filter((item: Json) => item.type === type);
const recording = `data:audio/wav;base64,${Buffer.alloc(960_000, "abcdefg").toString("base64")}`;

describe("a configuration update", () => {
  test("outlasts the cut: the newest of each setting, and every change of tools", () => {
    const updates = [
      update({ reasoning: { effort: "low" } }),
      update({ tools: { remove: [{ type: "function", name: "deploy" }] } }),
      update({ text: { format: { type: "text" } } }),
      update({ tools: { remove: [{ type: "function", name: "drop_table" }] } }),
      update({ reasoning: { effort: "high" } }),
    ];
    const request = withEarly(FORMAT, ...updates.flatMap((item) => [item, { role: "user", content: "Go on." }]));
    for (const sent of everyCut(request)) {
      expect(ofType(sent, "configuration_update")).toEqual(updates.slice(1));
      expect(validate(FORMAT, sent)).toEqual([]);
    }
  });

  test("at the end lets a huge step be folded", () => {
    const write = step("write", { path: "big.txt", content: numberedLines(2000) }, "Written.");
    const request = toRequest(FORMAT, longConversation(write));
    request.input.push(update({ reasoning: { effort: "high" } }));
    expect(compact(request, { budget: 4000 }).request.input.at(-1)).toEqual(request.input.at(-1));
    expect(compact(request, { budget: 4000 }).status).toBe("compacted");
  });

  test.each([update({ reasoning: { effort: "high" } }), { type: "a_later_invention" }])(
    "or $type ahead of the system prompt leaves it whole",
    (item) => {
      const opening = [item, { role: "developer", content: "You are the shop's agent." }];
      const request = toRequest(FORMAT, longConversation());
      request.input.unshift(...opening);
      for (const sent of everyCut(request)) expect(sent.input.slice(0, 2)).toEqual(opening);
    },
  );
});

test("the newest reasoning deadline outlasts the cut, after the update that turned it on", () => {
  const persistent = update({ reasoning: { experimental: { persistent: { deadline: "24h" } } } });
  const deadline = (day: number) => ({
    type: "reasoning_deadline",
    id: `rd_${day}`,
    deadline: `2027-01-0${day}T00:00:00Z`,
  });
  for (const sent of everyCut(withEarly(FORMAT, persistent, deadline(1), deadline(2)))) {
    expect(sent.input.slice(1, 3)).toEqual([persistent, deadline(2)]);
    expect(validate(FORMAT, sent)).toEqual([]);
  }
});

describe("an async call", () => {
  const call = { type: "function_call", call_id: "job", name: "review", arguments: "{}", async: true };
  const output = { type: "function_call_output", call_id: "job", output: "Approved." };
  const later = toRequest(FORMAT, generateConversation({ seed: 3, steps: 60 })).input.slice(1);

  test("is there for its late output, and goes with it", () => {
    const request = withEarly(FORMAT, { ...call, id: "fc_1" });
    for (const [more, expected] of [
      [[], [call]],
      [[output], [call, output]],
      [[output, ...later], []],
    ])
      for (const sent of everyCut({ ...request, input: [...request.input, ...more] })) {
        expect(sent.input.filter(({ call_id }: Json) => call_id === "job")).toEqual(expected);
        expect(validate(FORMAT, sent)).toEqual([]);
      }
  });

  test("puts no words into anybody's mouth when the result is compacted again", () => {
    const removals = ["a", "b"].map((name) => update({ tools: { remove: [{ type: "function", name }] } }));
    const once = compact(withEarly(FORMAT, removals[0], call, removals[1]), { budget: 3000 }).request;
    const { packet } = compact({ ...once, input: [...once.input, ...later] }, { budget: 3000 });
    expect(packet).not.toMatch(/Go on\.|Later:/);
  });

  test("that has ended takes no summary's place", () => {
    const summary = { type: "compaction", encrypted_content: "AAAA" };
    const ended = Array.from({ length: 300 }, (_, at) =>
      [call, output].map((item) => ({ ...item, call_id: `j${at}` })),
    );
    expect(compact(withEarly(FORMAT, summary, ...ended.flat()), { budget: 3000 }).request.input).toContainEqual(
      summary,
    );
  });

  test("gives the same bytes from the cache as without it", () => {
    const { input, ...head } = withEarly(FORMAT, call);
    const items = [...input, output, ...later];
    const options = { budget: 3000, trigger: 6000, cache: createCache() };
    for (let end = 4; end <= items.length; end += 3) {
      const body = Buffer.from(JSON.stringify({ ...head, input: items.slice(0, end) }));
      const [hit, miss] = [options, { ...options, cache: createCache() }].map((each) => compactBytes(body, each).body);
      expect(Buffer.compare(hit, miss)).toBe(0);
    }
  });
});

describe("a message between agents", () => {
  const message = (author: string, recipient: string, ...content: Json[]) => ({
    type: "agent_message",
    author,
    recipient,
    content: content.map((block) => (typeof block === "string" ? { type: "input_text", text: block } : block)),
  });
  const sealed = (header: string, encrypted_content: string) =>
    message("/root", "/root/helper", header, { type: "encrypted_content", encrypted_content });

  test("is quoted where it sets the task", () => {
    const request = withEarly(FORMAT, message("/root", "/root/helper", "Never touch vendor/ledger."));
    expect(compact(request, { budget: 3000 }).packet).toContain("Never touch vendor/ledger.");
  });

  test("is sent again where the task is encrypted, the newest of each kind", () => {
    const messages = [sealed("NEW_TASK", "AAAA"), sealed("NEW_TASK", "BBBB"), sealed("MESSAGE", "CCCC")];
    for (const sent of everyCut(withEarly(FORMAT, ...messages)))
      expect(ofType(sent, "agent_message")).toEqual(messages.slice(1));
  });

  test("can be recalled where it reports, and is not the user's", () => {
    const request = withEarly(FORMAT, message("/root/helper", "/root", "Never trust the zebra cache."));
    expect(recall(request, "zebra")).toMatchObject([{ source: { speaker: "injected" } }]);
  });
});

test.each([
  { type: "function_call_output", output: [{ type: "input_audio", audio_url: recording }] },
  { type: "video_read_call_output", output: { audio: { audio_url: recording }, frames: [{ image_url: recording }] } },
])("a recording in a $type costs as one, and reaches the model", (item) => {
  const request = toRequest(FORMAT, longConversation());
  const output = { ...item, call_id: "rec" };
  request.input.push({ type: item.type.replace("_output", ""), call_id: "rec", name: "record" }, output);
  const { status, request: sent } = compact(request, { budget: 8000 });
  expect([status, sent.input.at(-1)]).toEqual(["compacted", output]);
});
