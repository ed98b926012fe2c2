import { describe, expect, test } from "vitest";
import { compact } from "../../src/index.ts";
import { validate } from "../support/providers/validate.ts";
import type { Json } from "../support/requests.ts";
import { numberedLines, withEarly } from "./helpers.ts";

const GO = { role: "user", content: "Go on." };
const OK = { role: "assistant", content: "Fine." };
const repeated = (times: number, changes: Json[]) => Array.from({ length: times }, () => changes).flat();

function cut(request: Json): Json[] {
  return [undefined, 8000].map((trigger) => {
    const { status, request: sent } = compact(request, { budget: 4000, trigger });
    expect(status).toBe("compacted");
    return sent;
  });
}

describe("of Anthropic's changes of tools", () => {
  const reference = (name: string) => ({ type: "tool_reference", name });
  const add = (name: string) => ({ type: "tool_addition", tool: reference(name) });
  const remove = (name: string) => ({ type: "tool_removal", tool: reference(name) });
  const define = (name: string, description: string, more = {}) => ({
    type: "tool_addition",
    tool: { type: "tool_definition", definition: { name, description, input_schema: {}, ...more } },
  });
  const toolset = (mcp_server_name: string) => ({
    type: "tool_addition",
    tool: { type: "tool_definition", definition: { type: "mcp_toolset", mcp_server_name } },
  });
  const removeFrom = (server_name: string) => ({
    type: "tool_removal",
    tool: { type: "mcp_tool_reference", server_name, name: "a" },
  });
  const turns = (changes: Json[]) => changes.flatMap((change) => [{ role: "system", content: [change] }, OK, GO]);
  const changesIn = ({ messages }: Json) =>
    messages.flatMap(({ role, content }: Json) => (role === "system" ? content : []));

  test.each<[string, Json[], number[]]>([
    ["the newest for each tool", [remove("a"), remove("b"), add("a")], [1, 2]],
    ["the newest definition", [define("a", "1"), remove("a"), define("a", "2")], [2]],
    ["the definition that a reference names", [define("a", "1"), remove("a"), add("a"), remove("a")], [0, 3]],
    [
      "all before a deferred definition",
      [define("a", "1"), add("a"), define("a", "2", { defer_loading: true })],
      [0, 1, 2],
    ],
    ["those of each server", [toolset("x"), toolset("y"), removeFrom("x"), removeFrom("y"), add("a")], [0, 1, 2, 3, 4]],
    [
      "an old one, after hundreds",
      [remove("b"), ...repeated(150, [define("a", numberedLines(9)), remove("a")])],
      [0, 299, 300],
    ],
  ])("a cut keeps %s", (_name, changes, kept) => {
    for (const sent of cut(withEarly("anthropic", ...turns(changes)))) {
      expect(changesIn(sent)).toEqual(kept.map((at) => changes[at]));
      expect(validate("anthropic", sent)).toEqual([]);
    }
  });

  test("one that the kept steps undo is still there for them", () => {
    const changes = [define("a", "1"), remove("a"), define("a", "2")];
    const request = withEarly("anthropic", ...turns(changes.slice(0, 1)));
    request.messages.push(OK, GO, ...turns(changes.slice(1)));
    for (const sent of cut(request)) expect(changesIn(sent)).toEqual(changes);
  });

  test("those that were undone take no room from the packet", () => {
    const packetWith = (description: string) =>
      compact(withEarly("anthropic", ...turns([define("a", description), define("a", "2")])), { budget: 4000 }).packet;
    expect(packetWith(numberedLines(900))).toBe(packetWith("1"));
  });

  test("a cut keeps the AI SDK's lists that still do something", () => {
    const byValue = (description: string) => ({
      type: "tool_addition",
      tool: { type: "function", name: "a", description },
    });
    const removal = (toolName: string) => ({ type: "tool_removal", toolName });
    const lists = [
      [byValue("1"), removal("a")],
      [byValue("2"), removal("a")],
      [byValue("3")],
      [removal("a"), { type: "tool_addition", tool: { type: "provider", name: "search" } }],
      [byValue("4"), removal("a")],
    ];
    const entries = lists.map((toolChanges) => ({
      role: "system",
      content: "",
      providerOptions: { anthropic: { toolChanges } },
    }));
    for (const { messages } of cut(withEarly("ai-sdk", ...entries)))
      expect(messages.flatMap(({ providerOptions }: Json) => providerOptions?.anthropic.toolChanges ?? [])).toEqual(
        lists.slice(2).flat(),
      );
  });
});

describe("of OpenAI's changes of tools", () => {
  const tool = (name: string, more = {}) => ({ type: "function", name, ...more });
  const named = (name: string, more = {}) => ({ reference: tool(name, more) });
  const given = (name: string, description = "1") => ({ definition: tool(name, { description }) });
  const update = (tools: Json, more = {}) => ({ type: "configuration_update", tools, ...more });
  const add = (entry: Json) => update({ add: [entry] });
  const remove = (name: string, more = {}) => update({ remove: [tool(name)] }, more);
  const replace = (...entries: Json[]) => update({ replace: entries });
  const crm = { definition: { type: "namespace", name: "crm", tools: [tool("a")] } };

  test.each<[string, Json[], number[]]>([
    [
      "none from before a replacement",
      [remove("a"), add(named("a")), replace(given("b")), replace(), remove("c")],
      [3, 4],
    ],
    ["an added definition, which may be restored", [add(given("a")), replace()], [0, 1]],
    ["a replacement whose definition is named", [replace(given("a")), replace(), replace(named("a"))], [0, 2]],
    ["a namespace whose tool is named", [replace(crm), replace(named("a", { namespace: "crm" }))], [0, 1]],
    ["an update that sets more", [remove("a", { reasoning: { effort: "high" } }), replace()], [0, 1]],
    ["a removal and its reversal", [remove("a"), add(named("a"))], [0, 1]],
    [
      "the newest of hundreds of definitions",
      repeated(150, [add(given("a", numberedLines(9))), remove("a")]),
      [298, 299],
    ],
    ["a kind that is new to us", [update({ rename: [] }), replace()], [0, 1]],
  ])("a cut keeps %s", (_name, updates, kept) => {
    for (const sent of cut(withEarly("openai-responses", ...updates.flatMap((item) => [item, GO])))) {
      expect(sent.input.filter(({ tools }: Json) => tools)).toEqual(kept.map((at) => updates[at]));
      expect(validate("openai-responses", sent)).toEqual([]);
    }
  });

  test("a replacement that was replaced comes back for a kept step that names its tool, and stays", () => {
    const updates = [replace(given("a")), replace(given("b")), add(named("a"))];
    const request = withEarly("openai-responses", updates[0], GO, updates[1], GO);
    const updatesIn = ({ input }: Json) => input.filter(({ tools }: Json) => tools);
    for (const sent of cut(request)) expect(updatesIn(sent)).toEqual([updates[1]]);
    request.input.push(OK, GO, updates[2], GO);
    const [fitted, first] = cut(request);
    for (const sent of [fitted, first]) expect(updatesIn(sent)).toEqual(updates);
    request.input.push(OK, GO);
    expect(cut(request)[1].input).toEqual([...first.input, OK, GO]);
    request.input.push(remove("b"), GO);
    expect(compact(request, { budget: 4000, trigger: 8000 }).receipt.movedCut).toBe(false);
  });
});

test("a search goes once later ones have found all its tools", () => {
  const search = (names: string[], at: number) => [
    { type: "tool_search_call", call_id: `search_${at}`, execution: "client", arguments: {} },
    {
      type: "tool_search_output",
      call_id: `search_${at}`,
      tools: [{ type: "namespace", name: "crates", tools: names.map((name) => ({ type: "function", name })) }],
    },
  ];
  const searches = [["seal"], ["weigh", "ship"], ["weigh", "label"], ["ship"]].flatMap(search);
  for (const { input } of cut(withEarly("openai-responses", ...searches))) {
    const kept = input.filter(({ type }: Json) => type === "tool_search_output");
    expect(kept.map(({ call_id }: Json) => call_id)).toEqual(["search_0", "search_2", "search_3"]);
  }
});
