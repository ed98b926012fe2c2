import { describe, expect, it } from "vitest";
import { compact, recall } from "../../src/index.ts";
import { Talk } from "../support/talk.ts";

const FOLDERS = Array.from({ length: 14 }, (_, at) => `/r/part${at}`);
const rules = (folder) =>
  Array.from({ length: 25 }, (_, at) => `- Table ${at} of ${folder} is sorted by its key.`).join("\n");
const file = (folder) => `Instructions from: ${folder}/AGENTS.md\n${rules(folder)}`;
const update = (text) => `<system-update>\n${text}\n</system-update>`;
const isSent = (request, folder) => JSON.stringify(request).includes(JSON.stringify(file(folder)).slice(1, -1));
const cut = (talk, budget = 4000) => compact(talk.busy(30).request, { budget });

const READS = {
  "OpenCode 1": (talk, folder) =>
    talk.tool(
      "read",
      { filePath: `${folder}/a.sql` },
      `<path>${folder}/a.sql</path>\n<type>file</type>\n<content>\n1: x\n</content>\n\n<system-reminder>\n${file(folder)}\n</system-reminder>`,
    ),
  "OpenCode 2": (talk, folder) => talk.tool("read", { path: `${folder}/a.sql` }, "1: x").user(file(folder)),
};

describe.each(Object.entries(READS))("nested instruction files in %s", (_, read) => {
  const start = () => new Talk().user("Sort the tables.");

  it("give way oldest first, and can be recalled", () => {
    const talk = FOLDERS.reduce(read, start());
    const { status, request } = cut(talk);
    const sent = FOLDERS.filter((folder) => isSent(request, folder));
    expect(status).toBe("compacted");
    expect(sent).toEqual(FOLDERS.slice(-sent.length));
    expect(sent).not.toContain(FOLDERS[0]);
    expect(recall(talk.request, "Table 7 of /r/part0")[0].text).toContain("Table 7 of /r/part0");
  });

  it("all stay where there is room, however often the agent has concluded", () => {
    const talk = FOLDERS.slice(0, 2).reduce(read, start());
    for (let turn = 0; turn < 20; turn++) talk.agent("That is done.").user("Next.");
    const { status, request } = cut(talk);
    expect([status, isSent(request, FOLDERS[0]), isSent(request, FOLDERS[1])]).toEqual(["compacted", true, true]);
  });

  it("give way in a history that was rewritten", () => {
    const { request } = cut(FOLDERS.reduce(read, start()));
    expect(compact(request, { budget: 1500 }).status).toBe("compacted");
  });

  it.each([
    ["an update", { role: "user", content: update(`New instructions apply from:\n${file("/r")}`) }],
    ["an update joined to a nested file", { role: "user", content: `${file("/r/db")}\n${update(file("/r"))}` }],
    ["a system message", { role: "system", content: file("/r") }],
  ])("go before an older root file in %s", (_, root) => {
    const { request } = FOLDERS.reduce(read, start()).busy(30);
    const { status, request: sent } = compact(
      { ...request, messages: request.messages.toSpliced(1, 0, root) },
      { budget: 4000 },
    );
    expect([status, isSent(sent, "/r")]).toEqual(["compacted", true]);
  });
});
