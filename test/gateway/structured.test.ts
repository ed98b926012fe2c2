import { describe, expect, it } from "vitest";
import { NEEDLE } from "../hosts/support.ts";
import { SDKS } from "./support/sdks.ts";
import { call, recallCall, startTeam } from "./support/team.ts";

const schema = { type: "object" };
const [DRAFT, ANSWER] = ['{"crate":"unknown"}', '{"crate":137}'];

describe.each([
  ["Anthropic", { output_config: { format: { type: "json_schema", schema } } }],
  ["Responses", { text: { format: { type: "json_object" } } }],
  ["Chat", { response_format: { type: "json_object" } }],
  ["Gemini", { responseMimeType: "application/json" }],
  ["Converse", { outputConfig: { textFormat: { type: "json_schema", structure: { jsonSchema: { schema: "{}" } } } } }],
  ["Converse", { additionalModelRequestFields: { output_config: { format: { type: "json_schema", schema } } } }],
  ["Ollama", { format: "json" }],
])("a structured answer of %s, with text beside a recall", (name, format) => {
  async function start(script, streams = false) {
    const first = { thinking: "Hm.", text: DRAFT, calls: [recallCall()] };
    const team = await startTeam(SDKS[name], [first, ...script], { streams, oneInstance: true });
    Object.assign(team.request, format);
    return team;
  }

  it("holds only the text that came after the recall", async () => {
    const { step } = await start([{ text: ANSWER }]);
    expect((await step()).text).toBe(ANSWER);
  });

  it("goes upstream again as the model wrote it", async () => {
    const { step, seen } = await start([{ thinking: "So.", calls: [call("bash", {})] }, { text: ANSWER }]);
    expect((await step()).text).toBe("");
    await step();
    expect(seen.flatMap(({ problems }) => problems)).toEqual([]);
    for (const { text } of seen.slice(1)) {
      expect(text.split("unknown")).toHaveLength(seen[0].text.split("unknown").length + 1);
      expect(text.split("unknown").at(-1)).toContain(NEEDLE);
    }
  });

  it("fails as a stream, and the next try is offered no recall", async () => {
    const { step, seen } = await start([{ text: ANSWER }], true);
    await expect(step()).rejects.toThrow();
    expect((await step()).text).toBe(ANSWER);
    expect(seen.map(({ text }) => text.includes('"ledger_recall"'))).toEqual([true, false]);
  });
});
