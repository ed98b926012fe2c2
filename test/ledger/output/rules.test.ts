import { describe, expect, it } from "vitest";
import { readOutput } from "../../../src/ledger/output/read-output.ts";
import { CUES } from "../../../src/ledger/output/rule.ts";
import { findHits, RULES } from "../../../src/ledger/output/rules.ts";
import { EXAMPLES } from "./examples/all.ts";
import { quotes } from "./examples/example.ts";

const DRESSINGS: Record<string, (line: string) => string> = {
  "as printed": (line) => line,
  "in colour": (line) => `\x1b[1m\x1b[31m${line}\x1b[0m`,
  "with Windows line ends": (line) => `${line}\r`,
  "in a CI log": (line) => `build\tRun checks\t2026-03-02T10:15:00.1234567Z ${line}`,
};

describe.each(Object.entries(DRESSINGS))("output %s", (_, dress) => {
  it.each(EXAMPLES)("$verdict: $name", (example) => {
    const text = example.text.split("\n").map(dress).join("\n");
    const { verdict, summary, failures } = readOutput(text);
    expect({
      verdict,
      summary: quotes(text, summary),
      names: failures.map((lines) => quotes(text, lines)[0]),
      details: failures.flatMap((lines) => quotes(text, lines.slice(1))),
    }).toEqual({
      verdict: example.verdict,
      summary: example.marked("S"),
      names: example.marked("F"),
      details: example.marked("D"),
    });
  });
});

describe("the tables", () => {
  const shown = new Set(
    EXAMPLES.flatMap(({ text, marked }) =>
      findHits(text).filter(({ line }) => marked("SFDM").includes(line.plain)),
    ).map(({ rule }) => rule),
  );

  it.each(RULES)("have an example for $name", (rule) => {
    expect(shown.has(rule)).toBe(true);
  });

  it("give each row its own name", () => {
    expect(new Set(RULES.map(({ name }) => name)).size).toBe(RULES.length);
  });

  it("use every cue, and none that hides another", () => {
    expect(CUES.filter((cue) => !RULES.some(({ cues }) => cues.includes(cue)))).toEqual([]);
    expect(CUES.filter((cue) => CUES.some((other) => other !== cue && other.startsWith(cue)))).toEqual([]);
  });
});
