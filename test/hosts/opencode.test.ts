// What the real hosts can't be made to do on demand. The ordinary paths are in real/.
import { describe, expect, it, vi } from "vitest";
import { fileSchema } from "../../src/cli/config-schema.ts";
import { NOTE_REQUEST } from "../../src/compact/note.ts";
import { createPlugin } from "../../src/hosts/opencode/index.ts";
import { notePlaces, noteTrigger, version2NoteTrigger } from "../../src/hosts/opencode/note.ts";
import { readSettings } from "../../src/hosts/opencode/options.ts";
import { configSchema } from "../../src/node/config-file.ts";
import { ASK, openCode1Export, openCode2Export, text } from "../support/logs.ts";
import { filesIn, folderWith } from "./support.ts";

describe("the OpenCode 1 plugin", () => {
  const inSession = ({ info, parts }) => ({ info: { ...info, sessionID: "s" }, parts });
  const history = openCode1Export.messages.map(inSession);
  const request = inSession({ info: { id: "request", role: "user" }, parts: [{ type: "compaction" }] });
  const prompt = inSession({ info: { id: "later", role: "user" }, parts: [text("Go on.")] });

  async function start(options, { directory = folderWith(), data = [...history, request] } = {}) {
    const showToast = vi.fn(async () => undefined);
    const client = {
      session: { messages: async () => ({ data }) },
      app: { log: async () => undefined },
      tui: { showToast },
    };
    const hooks = await createPlugin(options).server({ client, directory });
    async function fire(name, output) {
      await hooks[`experimental.${name}`]({ sessionID: "s" }, output);
      return output;
    }
    return { hooks, fire, warnings: () => showToast.mock.calls.map(([{ body }]) => body.message) };
  }

  it.each([
    ["went on", [...history, request, prompt]],
    ["was undone", [...history, prompt]],
  ])("leaves ordinary requests and replies alone after a compaction that broke off and %s", async (_name, messages) => {
    const { fire } = await start({ mode: "summary" });
    await fire("session.compacting", { context: [] });
    expect(await fire("chat.messages.transform", { messages: [...messages] })).toEqual({ messages });
    expect(await fire("text.complete", { text: "A reply." })).toEqual({ text: "A reply." });
  });

  it("changes nothing, and warns once, when the history can't be had", async () => {
    const { fire, warnings } = await start({ mode: "summary" }, { data: null });
    expect(await fire("session.compacting", { context: [] })).toEqual({ context: [] });
    expect(await fire("chat.messages.transform", { messages: [...history] })).toEqual({ messages: history });
    expect(warnings()).toEqual(["OpenCode gave no messages for this session. OpenCode's own compaction goes ahead."]);
  });

  it("stays out, with a warning, when an option is wrong", async () => {
    const { hooks, warnings } = await start({ mode: "replce" });
    expect(hooks).toEqual({});
    expect(warnings()).toEqual([expect.stringContaining("expected one of augment, replace, summary")]);
  });

  it("passes over the gateway's keys in context-ledger.json, and names any other", async () => {
    const others = Object.keys(fileSchema.shape).filter((key) => !(key in configSchema.shape));
    const read = (config) => readSettings(folderWith({ "context-ledger.json": config }), {});
    const { options } = await read({ budget: 900, ...Object.fromEntries(others.map((key) => [key, true])) });
    expect(options).toEqual({ budget: 900, recallTool: expect.any(String) });
    await expect(read({ pin: ["Ship on Friday."] })).rejects.toThrow('"pin"');
  });

  it("reads the project's context-ledger.json, and keeps the fog ledger in the project", async () => {
    const directory = folderWith({ "context-ledger.json": { pins: ["Ship on Friday."], fogLedgerPath: "fog.jsonl" } });
    const { fire } = await start({}, { directory });
    expect((await fire("session.compacting", { context: [] })).context).toEqual([
      expect.stringContaining("Ship on Friday."),
    ]);
    expect(filesIn(directory)["fog.jsonl"].trim().split("\n")).toHaveLength(1);
  });
});

describe("the OpenCode 2 plugin", () => {
  const compaction = (id, status) => ({ type: "compaction", id, status, summary: "Some work was done." });
  const user = (words) => ({ type: "user", text: words });

  async function start(options = {}) {
    const synthetic = vi.fn(async () => undefined);
    const stored = new Map();
    let visible = [];
    const context = vi.fn(async () => visible);
    const listeners = {};
    let deleteSession = (_id) => {};
    const deletion = new Promise((resolve) => {
      deleteSession = (sessionID) => resolve({ type: "session.deleted", data: { sessionID } });
    });
    await createPlugin({ mode: "summary", ...options }).setup({
      location: { directory: folderWith() },
      storage: {
        get: async (key) => stored.get(key),
        set: async (key, value) => void stored.set(key, value),
        remove: async (key) => void stored.delete(key),
        scan: async ({ prefix }) => ({
          entries: [...stored.keys()].filter((key) => key.startsWith(prefix)).map((key) => ({ key })),
        }),
      },
      event: {
        async *subscribe() {
          yield await deletion;
        },
      },
      model: {
        list: async () => ({ data: [{ id: "m", providerID: "p", limit: { context: 100_000, output: 4000 } }] }),
      },
      tool: { transform: async () => undefined },
      session: {
        synthetic,
        context,
        hook: async (name, given) => {
          listeners[name] = given;
        },
      },
    });
    async function compact(id, messages, sessionID = "s") {
      visible = [...messages, compaction(id, "running")];
      const event = { sessionID, messages: [] };
      await listeners.compaction(event);
      return event.result?.summary;
    }
    /** What is sent for these stored messages, once a hook has seen them. */
    async function fire(name, messages) {
      visible = messages;
      const sent = messages.map(({ id, type }) => ({ id, role: type === "assistant" ? type : "user", content: [] }));
      const event = { sessionID: "s", model: { id: "m", providerID: "p" }, messages: sent };
      await listeners[name]?.(event);
      return event.messages;
    }
    return { compact, fire, context, synthetic, stored, deleteSession };
  }

  it("carries facts over compactions, but not from a stretch that was undone", async () => {
    const { compact } = await start();
    await compact("first", openCode2Export.messages);
    await compact("undone", [compaction("first", "completed"), user("Always use tabs.")]);
    await compact("second", [compaction("first", "completed"), user("Always use spaces.")]);
    const packet = await compact("third", [compaction("second", "completed"), user("Go on.")]);
    expect(packet).toContain(ASK);
    expect(packet).toContain("Always use spaces.");
    expect(packet).not.toContain("tabs");
  });

  it("fetches the session once for a compaction", async () => {
    const { compact, context } = await start();
    expect(await compact("first", openCode2Export.messages)).toContain(ASK);
    expect(context).toHaveBeenCalledTimes(1);
  });

  it("leaves OpenCode no id at which to cut the packet off, but that of its last summary", async () => {
    const { fire } = await start({ mode: "augment" });
    const sent = await fire("compaction", [compaction("first", "completed"), { ...user(ASK), id: "turn" }]);
    expect(sent.map(({ id }) => id)).toEqual(["first", undefined, undefined]);
    expect(sent[2].content[0].text).toContain(ASK);
  });

  it.each([
    ["the summariser", "compaction", { mode: "augment" }],
    ["OpenCode's own compaction", "compaction", { budget: 1 }],
    ["a side question", "generate", {}],
  ])("repeats an answered request for a note to %s, and makes no new one", async (_name, hook, options) => {
    const { fire } = await start(options);
    const reply = (id, input) => ({ type: "assistant", id, content: [text("On it.")], tokens: { input } });
    const history = [user(ASK), reply("a", 80_000), reply("b", 81_000), user("Go on.")];
    const asked = (sent) => sent.flatMap(({ content }, at) => (content[0]?.text === NOTE_REQUEST ? at : []));
    expect(asked(await fire("context", history))).toEqual([2, 5]);
    expect(asked(await fire(hook, history))).toEqual([2]);
  });

  it("starts from the summary of a compaction that it didn't see", async () => {
    const { compact } = await start();
    const packet = await compact("next", [compaction("unseen", "completed"), ...openCode2Export.messages]);
    expect(packet).toContain("Some work was done.");
  });

  it("leaves compaction alone, and tells the session once, when an option is wrong", async () => {
    const { compact, synthetic } = await start({ budget: -1 });
    for (const id of ["first", "second"]) expect(await compact(id, openCode2Export.messages)).toBeUndefined();
    expect(synthetic.mock.calls).toMatchObject([
      [{ sessionID: "s", description: expect.stringContaining('"budget"') }],
    ]);
  });

  it("forgets a deleted session, and no other", async () => {
    const { compact, stored, deleteSession } = await start();
    for (const sessionID of ["s", "s2"]) await compact("first", openCode2Export.messages, sessionID);
    deleteSession("s");
    await vi.waitFor(() => expect([...stored.keys()]).toEqual(["s2/first"]));
  });
});

it("a note is asked for once near OpenCode's limit, and again after the user speaks", () => {
  const reply = (input) => ({ role: "assistant", tokens: { input, cache: { read: 1000 } } });
  const turns = [{ role: "user" }, ...[85, 86, 87, 90, 91].map((size) => reply(size * 1000)), { role: "user" }];
  const limit = noteTrigger({ context: 100_000, output: 4000 });
  expect([4, 5, 6, 7].map((length) => notePlaces(turns.slice(0, length), limit))).toEqual([[], [5], [5], [7, 5]]);
  expect(notePlaces(turns, noteTrigger(undefined))).toEqual([]);
  expect(notePlaces(turns, noteTrigger({ context: 97_024, output: 1024 }))).toEqual([]);
});

it.each([
  [{ context: 32_768, output: 4000 }, 16_768],
  [{ context: 64_000, output: 4000 }, 48_000],
  [{ context: 200_000, output: 64_000 }, 170_000],
  [{ context: 400_000, input: 272_000, output: 128_000 }, 231_200],
])("with %o, a note is due shortly before OpenCode 2 compacts at %i", (limit, compactsAt) => {
  expect(version2NoteTrigger(limit)).toBeLessThan(compactsAt);
  expect(version2NoteTrigger(limit)).toBeGreaterThan(0.9 * compactsAt);
});
