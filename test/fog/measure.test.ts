import { describe, expect, it } from "vitest";
import { buildPacket, measureFog } from "../../src/index.ts";
import { replayCuts } from "../compact/helpers.ts";
import { generateConversation } from "../support/conversation.ts";
import { claudeReply, claudeUser, jsonLines, text } from "../support/logs.ts";
import { FORMATS, toRequest } from "../support/requests.ts";
import { mark, step, steps, use, user } from "./support.ts";

/** Compactions, then steps and errors in the window, then those of the baseline. */
function counts(input: unknown, options = {}) {
  const fog = measureFog(input, options);
  return [fog.compactions, fog.postSteps, fog.postErrorSteps, fog.baselineSteps, fog.baselineErrorSteps];
}

describe("steps and windows", () => {
  it("derives the rates and the ratio", () => {
    const history = [user("Go"), ...steps(3), ...step("Error: no"), mark(), ...step("Error: no"), ...steps(1)];
    expect(measureFog(history)).toMatchObject({
      windowSteps: 28,
      postErrorRate: 0.5,
      baselineErrorRate: 0.25,
      fogRatio: 2,
    });
  });

  it("gives null, never NaN or Infinity", () => {
    expect(measureFog([])).toMatchObject({ postErrorRate: null, baselineErrorRate: null, fogRatio: null });
    const cleanBaseline = measureFog([...steps(1), mark(), ...step("Error: no")]);
    expect(cleanBaseline).toMatchObject({ postErrorRate: 1, baselineErrorRate: 0, fogRatio: null });
    expect(measureFog([...step("Error: no"), mark(), ...steps(1)]).fogRatio).toBe(0);
  });

  it("counts a step once, however many of its results fail", () => {
    expect(counts(step("Error: a", "ok", "Error: b"))).toEqual([0, 0, 0, 1, 1]);
  });

  it("takes only a flag or the opening Error: for a failure", () => {
    expect(counts(["error: a", " Error: a", "An Error: a", "Error"].flatMap((said) => step(said)))[4]).toBe(0);
    expect(counts([...use("t", {}, "fine", true), ...use("t", {}, "Error: a"), ...use("t", {})])[4]).toBe(2);
  });

  it("counts a turn without calls, and ignores orphan and repeated results", () => {
    const [call, result] = step("ok");
    const orphan = { role: "tool", tool_call_id: "gone", content: "Error: a" };
    const said = { role: "assistant", content: "Done." };
    expect(counts([orphan, call, result, orphan, { ...result, content: "Error: a" }, said, said])).toEqual([
      0, 0, 0, 3, 0,
    ]);
  });

  it("gives a late result to the step that made the call", () => {
    const [call, result] = step("Error: late");
    expect(counts([call, mark(), ...steps(1), result])).toEqual([1, 1, 0, 1, 1]);
  });

  it("keeps the retained tail, counted in messages of any kind, in the baseline", () => {
    const history = [mark(3), user("Kept"), ...step("Error: kept"), ...step("Error: new"), ...steps(3)];
    expect(counts(history, { windowSteps: 2 })).toEqual([1, 2, 1, 3, 1]);
    expect(counts([mark(1), ...step("Error: kept"), ...steps(1)])).toEqual([1, 1, 0, 1, 1]);
    expect(counts([mark(99), ...steps(2)])).toEqual([1, 0, 0, 2, 0]);
  });

  it("counts a step in overlapping windows once", () => {
    expect(counts([mark(), ...steps(2), mark(), ...steps(5)], { windowSteps: 3 })).toEqual([2, 5, 0, 2, 0]);
  });

  it.each(["system", "user", "assistant", "tool", "checkpoint", undefined])("reads a mark in the role %s", (role) => {
    for (const content of [undefined, null, "A summary."])
      expect(counts([...steps(1), mark(0, { role, content }), ...steps(2)])).toEqual([1, 2, 0, 1, 0]);
  });

  it("ignores a mark that doesn't reset", () => {
    expect(counts([{ ...user("Hi"), compaction: { reset: false, retain: 1 } }, ...steps(1)])[0]).toBe(0);
  });

  it("takes a packet for a checkpoint, but not one that a tool prints", () => {
    const packet = buildPacket([user("Fix the clock."), ...steps(1)]).text;
    expect(counts([user(packet), ...steps(2)])).toEqual([1, 2, 0, 0, 0]);
    expect(counts([user("Go"), ...step(packet), ...steps(1)])[0]).toBe(0);
  });

  it("counts a log's own compaction and the packet that follows it as one", () => {
    const log = jsonLines([
      claudeUser("Go"),
      claudeReply("a", text("Before.")),
      { type: "system", subtype: "compact_boundary" },
      claudeUser("A summary.", { isCompactSummary: true }),
      claudeUser(buildPacket([user("Go")]).text),
      claudeReply("b", text("After,")),
      claudeReply("b", text("in two records.")),
    ]);
    expect(counts(log)).toEqual([1, 1, 0, 1, 0]);
  });

  it.each(FORMATS)("replays the loop's crossings in %s", (format) => {
    const request = toRequest(format, generateConversation({ steps: 80 }));
    const loop = { trigger: 6000, budget: 3000 };
    const { length } = replayCuts(request, loop);
    expect(length).toBeGreaterThan(1);
    const fog = measureFog(request, { ...loop, windowSteps: 1 });
    expect([fog.compactions, fog.postSteps + fog.baselineSteps]).toEqual([length, 80]);
    expect(length - fog.postSteps).toBeOneOf([0, 1]);
    expect(measureFog(request).compactions).toBe(0);
  });

  it.each([0, -1, 1.5, "28"])("refuses a window of %o", (windowSteps) => {
    expect(() => measureFog([], { windowSteps } as never)).toThrow(/windowSteps/);
  });
});

describe("further signals", () => {
  const read = (input = {}) => use("Read", { file_path: "/app/a.ts", ...input });
  const edit = () => use("Edit", { file_path: "/app/a.ts", old_string: "a", new_string: "b" });
  const run = (command: string) => use("Bash", { command });
  const inWindow = (before: object[], later: object[]) =>
    measureFog([user("Keep the public names as they are."), ...before, mark(), ...later]).signals.post;

  it("counts a re-read only while the file is unchanged", () => {
    expect(inWindow(read(), [...read(), ...run("cat /app/a.ts")])).toMatchObject({ reads: 2, rereads: 2 });
    expect(inWindow([...read(), ...edit()], read())).toMatchObject({ reads: 1, rereads: 0 });
    expect(inWindow([...read(), ...run("git checkout main")], read()).rereads).toBe(0);
  });

  it("doesn't take paging for a re-read", () => {
    const first = read({ offset: 1, limit: 100 });
    expect(inWindow(first, read({ offset: 100, limit: 100 })).rereads).toBe(0);
    expect(inWindow(first, read({ offset: 20, limit: 30 })).rereads).toBe(1);
  });

  it("counts a repeated command only where nothing was edited between", () => {
    expect(inWindow(run("make test"), run("make test"))).toMatchObject({ commands: 1, repeatedCommands: 1 });
    expect(inWindow([...run("make test"), ...edit()], run("make test")).repeatedCommands).toBe(0);
  });

  it.each([
    ["No, use the other table.", 1],
    ["I told you to leave that file alone", 1],
    ["That’s not what I meant", 1],
    ["違う、そっちのファイル", 1],
    ["No problem, carry on.", 0],
    ["Now add a test for the empty case.", 0],
    ["<system-reminder>You forgot the list.</system-reminder>", 0],
  ])("reads %j as %i corrections", (said, corrections) => {
    expect(inWindow([], [...read(), user(said)]).corrections).toBe(corrections);
  });

  it("counts an instruction said again, but not a short phrase", () => {
    const said = ["go on", "Please keep the public names as they are!", "go on"].flatMap((words) => [
      ...read(),
      user(words),
    ]);
    expect(inWindow([], said)).toMatchObject({ userMessages: 3, repeatedInstructions: 1 });
  });

  it("gives the user's words to the step that they answer", () => {
    const { signals } = measureFog([user("Go"), ...read(), mark(), user("No, not that one."), ...read()]);
    expect([signals.baseline.corrections, signals.post.corrections]).toEqual([1, 0]);
  });
});
