import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { describe, expect, it } from "vitest";

/** From the bottom up. Each may import from the rows before its own, and from nothing else in its row. */
const LAYERS = [
  [
    "errors.ts",
    "span.ts",
    "lazy.ts",
    "shapes.ts",
    "matches.ts",
    "cues.ts",
    "printable.ts",
    "fog-sink.ts",
    "runtime.ts",
    "sample",
    "http",
  ],
  ["buffers.ts", "options.ts", "transcript"],
  ["bindings", "harnesses", "models"],
  ["count-tokens.ts", "input", "ledger"],
  ["rank"],
  ["packet"],
  ["fog"],
  ["compact"],
  ["node", "index.ts"],
  ["gateway", "hosts", "preview", "eval"],
  ["cli"],
];
const SOURCE = new URL("../src/", import.meta.url);

/** Each file with the files that it imports, for their types or their values, at the top or on demand. */
function readImports() {
  const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /\.tsx?$/.test(name) && !name.includes("generated/"));
  const importsOf = (file: string) =>
    [...readFileSync(new URL(file, SOURCE), "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]+\.tsx?)"/g)].map(
      ([, path]) => posix.join(posix.dirname(file), path),
    );
  return new Map(files.map((file) => [file, [...new Set(importsOf(file))]]));
}

function againstTheLayers(imports: Map<string, string[]>) {
  const top = (file: string) => file.split("/")[0];
  const height = (file: string) => LAYERS.findIndex((row) => row.includes(top(file)));
  return [...imports].flatMap(([file, targets]) =>
    height(file) < 0
      ? [`${file} is in no layer`]
      : targets.filter((to) => top(to) !== top(file) && height(to) >= height(file)).map((to) => `${file} → ${to}`),
  );
}

function circles(imports: Map<string, string[]>) {
  const found: string[] = [];
  const finished = new Set<string>();
  function visit(file: string, trail: string[]) {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    else if (!finished.has(file)) {
      for (const target of imports.get(file) ?? []) visit(target, [...trail, file]);
      finished.add(file);
    }
  }
  for (const file of imports.keys()) visit(file, []);
  return found;
}

describe("the source's imports", () => {
  const imports = readImports();

  it("point one way between folders", () => expect(againstTheLayers(imports)).toEqual([]));

  it("form no circle among files", () => expect(circles(imports)).toEqual([]));

  it("are read closely enough to show either fault", () => {
    const spoiled = new Map(imports).set("errors.ts", ["cli/commands/mcp.ts"]);
    expect(againstTheLayers(spoiled)).toContain("errors.ts → cli/commands/mcp.ts");
    expect(circles(spoiled)).not.toEqual([]);
    expect(imports.get("cli/commands/mcp.ts")).toContain("hosts/mcp.ts");
  });
});
