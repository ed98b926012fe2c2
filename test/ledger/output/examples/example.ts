import type { Span } from "../../../../src/span.ts";

/**
 * An example is a tool's output with a margin of two characters that says what should be found:
 * `S` summary, `F` a failure's name, `D` a detail of a failure, `M` a second report that is merged away.
 */
export interface Example {
  readonly name: string;
  readonly verdict: "passed" | "failed" | undefined;
  readonly text: string;
  readonly marked: (marks: string) => string[];
}

function example(verdict: Example["verdict"]) {
  return (name: string, source: string): Example => {
    const lines = source.replace(/^\n/, "").split("\n");
    return {
      name,
      verdict,
      text: lines.map((line) => line.slice(2)).join("\n"),
      marked: (marks) => lines.filter((line) => line && marks.includes(line[0])).map((line) => line.slice(2).trim()),
    };
  };
}

export const passing = example("passed");
export const failing = example("failed");
export const undecided = example(undefined);

export function quotes(text: string, spans: readonly Span[]): string[] {
  return spans.map(({ start, end }) => text.slice(start, end));
}
