import { describe, expect, test } from "vitest";
import { AnchorKind, Trait, Voice } from "../../src/bindings/engine.ts";
import { getEngine } from "../../src/bindings/engines.ts";
import { ENGINE_NAMES, NO_WEIGHTS } from "./support.ts";

const KIND_NAMES = Object.keys(AnchorKind);
const passage = (text, voice = Voice.user, age = 0) => ({ text, voice, age });

const ANCHORS = [
  ["Edit store.ts, then src/auth/.", ["path store.ts", "path src/auth/"]],
  ["(src/a.ts:40-88) b.go:12:5: c.py#L4-L9", ["path src/a.ts:40-88", "path b.go:12:5", "path c.py#L4-L9"]],
  ["C:\\repo\\Main.cs and lib\\util.rb", ["path C:\\repo\\Main.cs", "path lib\\util.rb"]],
  ["app/(shop)/[id]/page.tsx .env.local ../up", ["path app/(shop)/[id]/page.tsx", "path .env.local", "path ../up"]],
  ["请修改src/auth.ts文件 😀 docs/обзор.md", ["path src/auth.ts", "path docs/обзор.md"]],
  ["@scope/pkg@1.2.3-rc.1 v2.0", ["path @scope/pkg", "version 1.2.3-rc.1", "version v2.0"]],
  ["fooBar FooBar foo_bar foo-bar", ["symbol fooBar", "symbol FooBar", "symbol foo_bar", "symbol foo-bar"]],
  ["a.fooBar user.first_name net::HTTPServer", ["symbol fooBar", "symbol first_name", "symbol HTTPServer"]],
  ["t/test_a.py::test_login TestRetry", ["path t/test_a.py", "test test_login", "test TestRetry"]],
  ["Run `go test ./pkg/x` or `fooBar`", ["command go test ./pkg/x", "path ./pkg/x", "symbol fooBar"]],
  ["$ make lint --dry-run", ["command make lint --dry-run", "configKey --dry-run"]],
  ["feat/x origin/main fix/notes.md", ["branch feat/x", "branch origin/main", "path fix/notes.md"]],
  ["3f2a9c1..123e4567-e89b-12d3-a456-426614174000", ["hash 3f2a9c1", "hash 123e4567-e89b-12d3-a456-426614174000"]],
  ["PR#123, ABC-123.", ["ticket #123", "ticket ABC-123"]],
  ["See [it](https://a.example/b?c=1&d=%20#e).", ["url https://a.example/b?c=1&d=%20#e"]],
  ["MAX_SIZE=3 log.level.http", ["configKey MAX_SIZE", "configKey log.level.http"]],
  ["TS2345 E0308 ENOENT ERR_X_Y", ["errorCode TS2345", "errorCode E0308", "errorCode ENOENT", "errorCode ERR_X_Y"]],
  ["Plain words and/or PRs, e.g. 3.14 on 12/25/2026 at 127.0.0.1 in UTF-8 with SHA256", []],
  ["`key: value` `a = b` `A b` `one`", []],
  ["res.json(x); console.log; this.c </div> defaced 1234567", []],
  [`aB${"c/D".repeat(70)}`, []],
];

const TRAITS = [
  ["## Plan", ["heading"]],
  ["#hashtag", []],
  ["- one", ["listItem"]],
  ["12) one", ["listItem"]],
  ["• one", ["listItem"]],
  ["| a | b |", ["tableRow"]],
  ["\tx", ["indented"]],
  ["**Files:**", ["leadIn"]],
  ["文件：", ["leadIn"]],
  ["**Ready?**", ["question"]],
  ["好吗？", ["question"]],
  ["NEVER push.", ["ruleCue"]],
  ["Don’t push", ["ruleCue"]],
  ["Do not push", ["ruleCue"]],
  ["Никогда не пушь", ["ruleCue"]],
  ["We chose it because it failed.", ["decisionCue", "reasonCue", "failureCue"]],
  ["Found it. I'll patch it", ["findingCue", "intentCue"]],
  ["do mustard, error_code and src/error.ts", []],
];

describe.each(ENGINE_NAMES)("the %s scan", (name) => {
  const engine = getEngine(name);
  const scanText = (text, voice) => engine.scan([passage(text, voice)], NO_WEIGHTS);
  const slices = (text, { start, end }) => Array.from(start, (offset, row) => text.slice(offset, end[row]));
  const traitsOf = (text, voice) =>
    Array.from(scanText(text, voice).lines.traits, (bits) => Object.keys(Trait).filter((name) => bits & Trait[name]));

  test("is the engine that was asked for", () => {
    expect(engine.name).toBe(name);
  });

  test("gives trimmed, non-blank lines in UTF-16 offsets", () => {
    const text = "  é😀 one \r\n\r\n \t\n\ud83d two\n中";
    expect(slices(text, scanText(text).lines)).toEqual(["é😀 one", "\ud83d two", "中"]);
  });

  test("gives each passage its lines, empty ones included", () => {
    expect([...engine.scan([passage("a\nb"), passage(""), passage("c")], NO_WEIGHTS).firstLine]).toEqual([0, 2, 2, 3]);
    expect([...engine.scan([], NO_WEIGHTS).firstLine]).toEqual([0]);
  });

  test.each(ANCHORS)("finds the anchors of %s", (text, expected) => {
    const { mentions, anchors } = scanText(text);
    const kindOf = (row) => KIND_NAMES[anchors.kind[mentions.anchor[row]]];
    expect(slices(text, mentions).map((found, row) => `${kindOf(row)} ${found}`)).toEqual(expected);
  });

  test("takes a path as one anchor whatever its line range", () => {
    expect([...scanText("a.ts:1 b.ts\na.ts#L2 a.ts").mentions.anchor]).toEqual([0, 1, 0, 0]);
  });

  test.each(TRAITS)("reads the traits of %s", (text, expected) => {
    expect(traitsOf(`first\n${text}`)[1]).toEqual(expected);
  });

  test("looks for no cues in tool output", () => {
    expect(traitsOf("must fail", Voice.result)).toEqual([["opensParagraph"]]);
  });

  test("closes a fence only with one as long", () => {
    expect(traitsOf("````md\n```\n# a\n````\n\n```b```")).toEqual([
      ["fence", "opensParagraph"],
      ["code"],
      ["code"],
      ["fence"],
      ["opensParagraph"],
    ]);
  });

  test("marks a repeat across passages, with mentions at its own offsets", () => {
    const { lines, mentions } = engine.scan([passage("see a.ts"), passage("é\n  see a.ts")], NO_WEIGHTS);
    expect(Array.from(lines.traits, (bits) => (bits & Trait.repeat) !== 0)).toEqual([false, false, true]);
    expect([...mentions.start]).toEqual([4, 8]);
  });

  test("scores anchors by who used them, how often and how lately", () => {
    const weights = {
      ...NO_WEIGHTS,
      mention: { ...NO_WEIGHTS.mention, user: 100, result: 10 },
      anchor: { ...NO_WEIGHTS.anchor, path: 200 },
    };
    const { anchors } = engine.scan([passage("a.ts a.ts x_y", Voice.user, 10), passage("a.ts", Voice.result)], weights);
    expect([...anchors.score]).toEqual([(50 + 10) * 2, 50]);
    expect([...anchors.uses]).toEqual([2, 1]);
    expect([...anchors.voices]).toEqual([(1 << Voice.user) | (1 << Voice.result), 1 << Voice.user]);
    expect([...anchors.lastMention]).toEqual([3, 2]);
  });

  test("scores a line by voice, traits, recency and capped anchors", () => {
    const weights = {
      ...NO_WEIGHTS,
      mention: { ...NO_WEIGHTS.mention, user: 400 },
      voice: { ...NO_WEIGHTS.voice, user: 1000 },
      trait: { ...NO_WEIGHTS.trait, ruleCue: 200 },
      recency: 8,
      anchorCap: 30,
      lineAnchorCap: 70,
    };
    const { lines } = engine.scan([passage("never\na.ts a.ts\na.ts b.ts c.ts", Voice.user, 30)], weights);
    expect([...lines.score]).toEqual([1202, 1032, 1072]);
  });

  test("leaves a result alone when it scans again", () => {
    const first = scanText("a.ts\nb.ts");
    const copy = structuredClone(first);
    scanText("other words\n".repeat(200_000));
    expect(first).toEqual(copy);
  });

  // A quadratic case would run into the test's time limit.
  test.each(["a", "A", " ", "/", "\n", "`", "é", "a.", "a/[b]", "aB3+", "do ", "a://b?", "`a b", "a_b?", "$"])(
    "gets through a megabyte of %j",
    (unit) => {
      const text = unit.repeat((1 << 20) / unit.length);
      expect(slices(text, scanText(text).lines).join("")).toBe(text.trim());
    },
  );

  test("gets through 100,000 tiny passages", () => {
    const passages = Array.from({ length: 100_000 }, () => passage("a.ts"));
    expect([...engine.scan(passages, NO_WEIGHTS).anchors.uses]).toEqual([100_000]);
  });
});
