import fc from "fast-check";
import { expect, it } from "vitest";
import { readOutput } from "../../../src/ledger/output/read-output.ts";
import { EXAMPLES } from "./examples/all.ts";
import { quotes } from "./examples/example.ts";

it.each([0, 1500, 2999])("finds a failure at line %i of 3,000", (place) => {
  const lines = Array.from({ length: 3000 }, (_, at) => ` ✓ cart > handles error ${at}`);
  const failure = ["FAIL  cart.test.ts > cart > adds", "AssertionError: expected 1 to be 2"];
  const text = lines.toSpliced(place, 1, ...failure).join("\n");
  expect(readOutput(text).failures.map((found) => quotes(text, found))).toEqual([failure]);
});

it.each(["[web] ", "@shop/web:test: ", "packages/web test: ", "@shop/web: ", "web-1  | ", "#12 3.456 "])(
  "reads behind the label %j",
  (label) => {
    const lines = ["--- FAIL: TestTotal (0.00s)", "    cart_test.go:14: got 3, want 4", "FAIL\tshop/cart\t0.1s"].map(
      (line) => label + line,
    );
    const text = lines.join("\n");
    const { summary, failures } = readOutput(text);
    expect([...failures.flat(), ...summary].map((span) => quotes(text, [span])[0])).toEqual(lines);
  },
);

it("reads a line as a progress bar left it, colours inside included", () => {
  const text = "running 1/2\r\x1b[2m Tests \x1b[22m \x1b[31m1 failed\x1b[39m\n";
  expect(quotes(text, readOutput(text).summary)).toEqual(["Tests \x1b[22m \x1b[31m1 failed"]);
});

it("lets a failure outweigh passes before and after it", () => {
  const text = "All checks passed!\ncart.py:2: error: Name is not defined\n12 passed in 0.3s";
  expect(readOutput(text)).toMatchObject({ verdict: "failed", summary: [] });
});

it("keeps two tests that share a short name apart", () => {
  expect(readOutput("FAILED a.py::test_sum - assert 1\nFAILED b.py::test_sum - assert 2").failures).toHaveLength(2);
});

it("gives the first twenty failures", () => {
  const lines = Array.from({ length: 500 }, (_, at) => `cart.go:${at + 1}:2: undefined: rate`);
  const text = lines.join("\n");
  expect(quotes(text, readOutput(text).failures.flat())).toEqual(lines.slice(0, 20));
});

it("reads only the body, and indexes the whole text", () => {
  const text = "1 failed in 1s\n3 passed in 1s\n2 failed in 1s";
  expect(readOutput(text, { start: 15, end: 29 })).toEqual({
    verdict: "passed",
    summary: [{ start: 15, end: 29 }],
    failures: [],
    testimony: [{ category: "test", verdict: "passed" }],
  });
});

it("gives bounded, trimmed single lines for any mix of output", () => {
  const line = fc.oneof(
    fc.constantFrom(...EXAMPLES.flatMap(({ text }) => text.split("\n"))),
    fc.string({ unit: "binary" }),
  );
  const property = fc.property(fc.array(line, { maxLength: 60, size: "max" }), (lines) => {
    const text = lines.join("\n");
    const { summary, failures } = readOutput(text);
    expect(summary.length).toBeLessThanOrEqual(3);
    for (const failure of failures) expect(failure.length).toBeLessThanOrEqual(4);
    for (const quote of quotes(text, [...summary, ...failures.flat()])) expect(quote).toMatch(/^\S(?:[^\n]*\S)?$/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
