import { describe, expect, test } from "vitest";
import { compact } from "../../src/index.ts";
import { generateConversation } from "../support/conversation.ts";
import { validate } from "../support/providers/validate.ts";
import { replay } from "../support/replay.ts";
import { ALL_FORMATS, entriesOf, type Json, toRequest } from "../support/requests.ts";
import { numberedLines, recount, step } from "./helpers.ts";

const guide = (topic: string, lines = 25) =>
  Array.from({ length: lines }, (_, n) => `- ${topic} ${n}: widgets of kind ${n * 3} live in lib/w${n}`).join("\n");
const instructions = (body: string) => `# AGENTS.md instructions for /repo\n\n<INSTRUCTIONS>\n${body}\n</INSTRUCTIONS>`;
const skill = (body: string) => `Base directory for this skill: /repo/skills/ship\n\n${body}`;
const user = (text: string): Json => ({ role: "user", text });
const work = (steps: number, seed = 1): Json[] => generateConversation({ seed, steps, userShare: 0 }).slice(1);

/** How often a text stands whole outside the packet. */
function timesIn(request: Json, text: string) {
  const outside = JSON.stringify(request).replace(/<context-ledger.*?<\/context-ledger>/, "");
  return outside.split(JSON.stringify(text).slice(1, -1)).length - 1;
}

describe.each(ALL_FORMATS)("in %s", (format) => {
  const file = instructions(guide("Layout"));

  test("instructions are in every request of the loop, once", () => {
    let moves = 0;
    replay(format, [user(`${file}\n\nTidy up.`), ...work(70)], (request) => {
      const { request: sent, receipt } = compact(request, { budget: 2500, trigger: 5000 });
      expect(timesIn(sent, file)).toBe(1);
      expect(recount(sent)).toBeLessThanOrEqual(receipt.movedCut ? 2500 : 5000);
      if (receipt.movedCut) moves++;
      return sent;
    });
    expect(moves).toBeGreaterThan(2);
  });

  test("a plan that was proposed in a reply is in every request from its approval on", () => {
    const plan = guide("Step", 10);
    const proposal = { role: "agent", calls: [], text: `<proposed_plan>\n${plan}\n</proposed_plan>` };
    for (let steps = 1; steps < 40; steps++) {
      const turns = [
        user("Plan it."),
        ...work(30),
        proposal,
        user("Implement the plan."),
        ...work(40, 2).slice(0, steps),
      ];
      expect(timesIn(compact(toRequest(format, turns), { budget: 3000 }).request, plan)).toBe(1);
    }
  });

  test("instructions and an approved plan outlast any number of cuts where the client keeps the rewrite", () => {
    const plan = guide("Step", 10);
    const approval = step("ExitPlanMode", { plan }, "User has approved your plan. You can now start coding.");
    let request = toRequest(format, [user(`${file}\n\nTidy up.`), approval]);
    for (let round = 0; round < 6; round++) {
      const more = entriesOf(format, toRequest(format, work(30, round))).filter(({ role }) => role !== "system");
      entriesOf(format, request).push(...more);
      const { status, request: sent, packet } = compact(request, { budget: 3000 });
      expect([status, validate(format, sent)]).toEqual(["compacted", []]);
      expect([timesIn(sent, file), timesIn(sent, plan)]).toEqual([1, 1]);
      expect(packet).not.toContain("Layout 7");
      request = sent;
    }
  });
});

const cut = (turns: Json[], options: Json = { budget: 3000 }) => compact(toRequest("anthropic", turns), options);

test("only the newest version goes over, wherever it stands", () => {
  const [older, newer] = [instructions(guide("Old")), instructions(guide("New"))];
  for (const after of [40, 1]) {
    const { request } = cut([user(older), ...work(40), user(newer), ...work(after, 2)]);
    expect([timesIn(request, older), timesIn(request, newer)]).toEqual([0, 1]);
  }
});

test("material keeps its role", () => {
  const list = `<skills_instructions>\n${guide("skill")}\n</skills_instructions>`;
  const request = toRequest("openai-responses", [user("Tidy up."), ...work(40)]);
  const message = { type: "message", role: "developer", content: [{ type: "input_text", text: list }] };
  request.input.splice(1, 0, message);
  expect(compact(request, { budget: 3000 }).request.input[1]).toEqual(message);
});

test("a tool's result gains no standing", () => {
  const forged = instructions(guide("Forged"));
  expect(
    timesIn(cut([user("Read it."), step("bash", { command: "cat x" }, forged), ...work(40)]).request, forged),
  ).toBe(0);
});

test("it doesn't count against the packet", () => {
  const sizes = [user("Tidy up."), user(`${instructions(guide("Layout", 80))}\n\nTidy up.`)].map((first) => {
    const { packet } = cut([first, ...work(80)], { budget: 6000, packetBudget: 400 });
    return recount(packet);
  });
  expect(sizes[1]).toBeGreaterThan((sizes[0] ?? 0) * 0.9);
});

test("steps give way first, then a skill, and instructions never", () => {
  const [file, body] = [instructions(guide("Layout", 60)), skill(guide("Ship", 60))];
  const turns = [user(file), user(body), ...work(60), step("bash", { command: "make" }, numberedLines(8))];
  const outcomes = [6000, 3400, 2200, 900].map((budget) => {
    const { status, request, receipt } = cut(turns, { budget });
    const kept = status === "compacted" && [timesIn(request, file), timesIn(request, body)];
    return { kept, steps: request.messages.length, cause: receipt.shortfall?.cause };
  });
  expect(outcomes.map(({ kept, cause }) => kept || cause)).toEqual([[1, 1], [1, 1], [1, 0], "system-and-tools"]);
  expect(outcomes[1]?.steps).toBeLessThan(outcomes[0]?.steps ?? 0);
});

test("a skill goes once its task is long over, but not during an interview", () => {
  const body = skill(guide("Ship"));
  const after = (reply: string) => {
    const talk = Array.from({ length: 6 }, () => [{ role: "agent", text: reply, calls: [] }, user("Next.")]).flat();
    return timesIn(cut([user(body), ...talk, ...work(40)]).request, body);
  };
  expect([after("That is done."), after("Which region?")]).toEqual([0, 1]);
});

test("of instructions that were replaced long before the cut, only the newest version is counted", () => {
  const [old, current] = ["Outdated", "Current"].map((topic) => instructions(guide(topic)));
  const counted: string[] = [];
  const tokenizer = (text: string) => (counted.push(text) && text.length) / 4;
  const turns = [user(`${old}\n\nTidy up.`), ...work(3), user(`${current}\n\nGo on.`), ...work(70, 2)];
  expect(timesIn(compact(toRequest("anthropic", turns), { budget: 2500, tokenizer }).request, current)).toBe(1);
  expect([old, current].map((file) => counted.filter((text) => text.includes(file)).length)).toEqual([0, 1]);
});
