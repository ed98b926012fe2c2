import { expect, test } from "vitest";
import { tenfold } from "../../bench/speed/growth.ts";
import { generatedInput } from "../../bench/speed/input.ts";
import { lastRequests, unseen } from "../../bench/speed/suite/conversation.ts";
import { Name } from "../../bench/speed/suite/names.ts";
import { race } from "../../bench/speed/suite/race.ts";
import { targetTable } from "../../bench/speed/targets.ts";

const { conversation } = generatedInput();

test("a race leaves out the set-up, the warm-up and the cost of reading the clock", async () => {
  let now = 0;
  const contender = (round) => {
    now += 1000;
    return () => (now += [500, 500, 10, 30, 20][round]);
  };
  expect(await race({ contender }, { warmUp: 2, timed: 3 }, () => (now += 3))).toEqual({ contender: 20 });
});

test("no two rounds share a first message, and each request of the loop extends the last", () => {
  expect(unseen(conversation).messages[0]).not.toEqual(unseen(conversation).messages[0]);
  const lengths = lastRequests(conversation, 3).map(({ messages }) => messages.length - conversation.messages.length);
  expect(lengths).toEqual([-4, -2, 0]);
});

test("ten times the input is ten different copies of the same size", () => {
  const { length } = conversation.messages;
  const { messages } = tenfold(conversation);
  const copies = Array.from({ length: 10 }, (_, at) => JSON.stringify(messages.slice(at * length, (at + 1) * length)));
  expect(new Set(copies).size).toBe(10);
  expect(new Set(copies.map((copy) => copy.length))).toEqual(new Set([JSON.stringify(conversation.messages).length]));
});

test.each([
  [1, "met"],
  [1000, "**missed**"],
])("with the kernel at %i ms, every target is %s", (time, verdict) => {
  const times = { [Name.wasm]: time, [Name.json]: 10, [Name.js]: 100, [Name.gpt]: 100 };
  const Node = { cold: times, warm: times, scan: times, countCold: times, load: times };
  const table = targetTable({ times: { Node }, coldRaces: [Node.cold], milliseconds: [1, time], megabytes: [1, time] });
  expect(table.match(/\bmet\b|\*\*missed\*\*/g)).toEqual(Array(8).fill(verdict));
});
