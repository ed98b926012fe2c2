import { describe, expect, it } from "vitest";
import { readScript } from "../../src/harnesses/code-mode/script.ts";
import { buildPacket, compact } from "../../src/index.ts";
import { codexEvent, codexItem, codexSays, jsonLines } from "../support/logs.ts";

describe("a script", () => {
  const inputs = (source) => readScript(source).calls.map(({ input }) => input);

  it.each([
    [
      `await tools.exec_command({cmd: 'echo \\'a\\'\\n\\u00e9\\x41', "tty": true, ms: 1_000,},)`,
      { cmd: "echo 'a'\néA", tty: true, ms: 1000 },
    ],
    ['const patch = "a" + `b`\ntext(await tools.apply_patch(patch))', "ab"],
    ['const cmd = "ls"; await tools.exec_command({ cmd })', { cmd: "ls" }],
    ["const root = '/app'; await tools.view_image({path: `$" + "{root}/a.png`})", { path: "/app/a.png" }],
    ["await tools.apply_patch(String.raw`a\\n`)", "a\\n"],
    ['await tools.apply_patch(["a", "b"].join("\\n"))', "a\nb"],
    ['// tools.gone()\nconst note = "tools.quoted()"; await tools.list()', {}],
    ['if (ready) { text("so"); } await tools.list()', {}],
  ])("%j is read whole", (source, input) => {
    expect([inputs(source), readScript(source).isWhole]).toEqual([[input], true]);
  });

  it.each([
    "if (r.exit_code === 0) await tools.b({})",
    "if (r.exit_code) { text(1); await tools.b({}); }",
    "r.exit_code || await tools.b({})",
    "if (r.exit_code) exit(); await tools.b({})",
    "for (const cmd of all) await tools.b({ cmd })",
    "await Promise.all(all.map((cmd) => tools.b({})))",
    "try { await tools.b({}) } catch {}",
    "await tools.b({ cmd: r.output })",
    'const cmd = "a".repeat(3); await tools.b({ cmd })',
    'let cmd = "a"; cmd += r.output; await tools.b({ cmd })',
    "await tools.b({ ...more })",
    "await tools[name]({})",
    "const { b } = tools; await b({})",
    "r.exit_code ? {} : await tools.b({})",
    'const cmd = "a"; { const cmd = "b"; await tools.b({ cmd }); }',
    'const token = "a"; await tools.b({ cmd: "deploy " + token })',
    "await tools.b({ cmd: 'never closed",
  ])("is read only up to %j", (rest) => {
    const { calls, isWhole } = readScript(`const r = await tools.a({}); ${rest}`);
    expect([calls.map(({ name }) => name), isWhole]).toEqual([["a"], false]);
  });

  it("isn't read where its constants double over and over", () => {
    const doublings = Array.from({ length: 40 }, (_, at) => `const c${at + 1} = c${at} + c${at};`);
    expect(inputs(`const c0 = "ab"; ${doublings.join("")} await tools.apply_patch(c40)`)).toEqual([]);
  });
});

const PATCH = JSON.stringify("*** Begin Patch\n*** Update File: till.js\n@@\n-floor\n+round\n*** End Patch");
const [FAILS, PASSES] = ["FAIL till.test.js\nTests: 1 failed, 1 total", "Tests: 1 passed, 1 total"];
const run = (cmd) => `tools.exec_command(${JSON.stringify({ cmd })})`;
const whole = (cmd) => `text(await ${run(cmd)});`;
const raw = (cmd) => `const r = await ${run(cmd)}; text(r.output);`;
const patch = `text(await tools.apply_patch(${PATCH}));`;
const record = (output, fields: object = { exit_code: 0 }) =>
  JSON.stringify({ chunk_id: "a1", wall_time_seconds: 0.2, ...fields, original_token_count: 9, output });

let calls = 0;
function answered(call, printed, status = "completed", seconds = 0.3) {
  const call_id = `call_${++calls}`;
  const output = [`Script ${status}\nWall time ${seconds} seconds\nOutput:\n`, ...printed];
  return [
    { ...call, call_id },
    { type: `${call.type}_output`, call_id, output: output.map((text) => ({ type: "input_text", text })) },
  ];
}
const script = (input, ...rest) => answered({ type: "custom_tool_call", name: "exec", input }, ...rest);
const requestOf = (...steps) => ({
  model: "gpt-6",
  input: [{ role: "user", content: "Fix the rounding in the till." }, ...steps.flat()],
});
const packetOf = (...steps) => buildPacket(requestOf(...steps)).text;
const failedTest = script(whole("npm test"), [record(FAILS, { exit_code: 1 })]);

describe("what a script did", () => {
  it.each([
    ["one by one", () => [script(patch, ["{}"]), script(whole("npm test"), [record(PASSES)])]],
    ["without exit codes", () => [script(patch, ["{}"]), script(raw("npm test"), [PASSES])]],
    ["in one go", () => [script(patch + whole("ls") + whole("npm test"), ["{}", record("till.js"), record(PASSES)])]],
    [
      "side by side",
      () => [
        script(patch, ["{}"]),
        script(
          `const all = await Promise.all([${run("ls")}, ${run("npm test")}]); for (const r of all) text(r.output)`,
          ["a", PASSES],
        ),
      ],
    ],
    [
      "over a wait",
      () => [
        script(patch + whole("npm test"), ["{}"], "running with cell ID 4", 30),
        answered({ type: "function_call", name: "wait", arguments: '{"cell_id":"4"}' }, [record(PASSES)]),
      ],
    ],
    [
      "over a poll",
      () => [
        script(patch + whole("npm test"), ["{}", record("", { session_id: 71 })]),
        script("text(await tools.write_stdin({session_id: 71}))", [record(PASSES)]),
      ],
    ],
    [
      "over a poll for a handle that it printed its own way",
      () => [
        script(patch, ["{}"]),
        script(`${raw("npm test")} text("id " + r.session_id)`, ["", "id 71"], "completed", 10),
        script("text((await tools.write_stdin({session_id: 71})).output)", [PASSES]),
      ],
    ],
  ])("is in the packet, %s", (_how, steps) => {
    const text = packetOf(failedTest, ...steps());
    expect(text).toMatch(/Last verified: `npm test` \[\w+\] passed, no edits since/);
    expect(text).toContain("till.js (edited)");
    expect(text).not.toMatch(/tools\.|chunk_id|no end seen/);
  });

  it("gives each command its own outcome", () => {
    const lint = record("till.js:1:1 error no-undef", { exit_code: 1 });
    const text = packetOf(script(whole("npm run lint") + whole("npm test"), [lint, record(PASSES)]));
    expect(text).toMatch(/`npm run lint` \[\w+\] (?:→ )?failed/);
    expect(text).toMatch(/`npm test` \[\w+\] (?:→ )?passed/);
  });

  it("leaves a command running beside one that has ended", () => {
    const text = packetOf(script(whole("npm start") + whole("ls"), [record("", { session_id: 71 }), record("a")]));
    expect(text).toMatch(/no end seen: `npm start`.*handle 71/);
  });

  it("ends at a patch that failed", () => {
    const error = "Script error:\napply_patch verification failed: no such lines in till.js";
    const text = packetOf(failedTest, script(patch + whole("git commit -am Round"), [error], "failed"));
    expect(text).toContain("failed, no edits since");
    expect(text).toContain("tried to change till.js");
    expect(text).not.toContain("commit");
  });

  it.each([
    ["computes its calls", () => script("for (const p of load('all')) await tools.apply_patch(p)", [])],
    ["throws at an unknown place", () => script(`${patch} oops()`, ["Script error:\nReferenceError: oops"], "failed")],
    [
      "catches a patch's failure",
      () =>
        script(`text(await Promise.allSettled([tools.apply_patch(${PATCH})]))`, ["apply_patch verification failed"]),
    ],
  ])("is unknown, and outdates checks, where it %s", (_how, step) => {
    const text = packetOf(failedTest, step());
    expect(text).toContain("stale: 1 script since");
    expect(text).not.toContain("## Files changed");
  });

  it("is a step without a result while it runs", () => {
    const text = packetOf(failedTest, script(raw("git log -3"), []).slice(0, 1));
    expect(text).toMatch(/ran `git log -3`.* no result/);
    expect(text).toContain("failed, no edits since");
  });

  it("outdates nothing where it called no tool", () => {
    expect(packetOf(failedTest, script("text(ALL_TOOLS.length)", ["9"]))).toContain("failed, no edits since");
  });

  it.each([
    ["prints nothing", () => script(`await ${run("npx tsc")}`, [])],
    ["prints a part", () => script(`text((await ${run("npx tsc")}).output.slice(0, 0))`, [""])],
    ["may have stopped waiting", () => script(raw("npx tsc"), [""], "completed", 10.1)],
    ["prints no exit code", () => script(raw("npx tsc"), ["Version 7"])],
  ])("is no pass where it %s", (_how, step) => {
    expect(packetOf(failedTest, step())).not.toMatch(/tsc.*passed/);
  });

  it.each([
    "",
    "if (r.exit_code) text(r.output);",
    "store('status', r.output);",
    `const other = await ${run("git diff --check")}; text(other.output);`,
  ])("shows no clean tree by a status that only %j follows", (rest) => {
    const status = script(`const r = await ${run("git status --short")}; ${rest}`, [""]);
    expect(packetOf(script(patch, ["{}"]), status)).toMatch(/Uncommitted.*till\.js/);
  });

  it.each([
    `const a = await ${run("npm test")}; const b = await ${run("ls")}; text(b); text(a);`,
    `await Promise.all([${run("npm test")}.then(text), ${run("ls")}.then(text)]);`,
    `const all = await Promise.all([${run("npm test")}, ${run("ls")}]); text(all[1]); text(all[0]);`,
    `${raw("npm test")} if (r.exit_code) { text(await ${run("ls")}); text(r); }`,
  ])("gives a test no other command's exit code in %j", (source) => {
    expect(packetOf(script(source, [record("a"), record(FAILS, { exit_code: 1 })]))).not.toContain("passed");
  });

  it.each([
    `const [a, b] = await Promise.all([${run("ls")}, ${run("npm test")}]); text(a); text(JSON.stringify(b));`,
    `const all = await Promise.allSettled([${run("ls")}, ${run("npm test")}]); all.forEach((r, i) => text({ i, ...r }));`,
    `text(await Promise.all([${run("ls")}, ${run("npm test")}]))`,
    `${whole("ls")} const r = await ${run("npm test")}; text({ exit_code: r.exit_code, output: r.output })`,
  ])("gives a test its own in %j", (source) => {
    const printed = [record("a"), JSON.stringify({ exit_code: 1, output: "No luck" })];
    expect(packetOf(script(source, printed))).toMatch(/`npm test` \[\w+\] failed/);
  });

  it.each([
    ["nothing to commit", false],
    ["[main 4be19d2] Round\n 1 file changed", true],
  ])("shows a commit with no exit code only by its output %j", (output, isMade) => {
    const text = packetOf(script(patch, ["{}"]), script(raw("git commit -am Round"), [output]));
    expect(text.includes("Last commit")).toBe(isMade);
  });

  it("blames no command for a patch's error", () => {
    const text = packetOf(script(patch + whole("npm test"), ["Script error:\nFailed to write till.js"], "failed"));
    expect(text).toContain("tried to change till.js");
    expect(text).not.toContain("npm test");
  });

  it("may be anything where the user cut it off, or it went on behind a check", () => {
    const [call, output] = script(patch + whole("sleep 9"), []);
    expect(packetOf(failedTest, [call, { ...output, output: "aborted by user" }])).toContain("stale: 1 script since");
    const yielded = script(whole("sleep 40") + patch, [], "running with cell ID 4", 30);
    const wait = answered({ type: "function_call", name: "wait", arguments: '{"cell_id":"4"}' }, [record(""), "{}"]);
    expect(packetOf(yielded, failedTest, wait)).toContain("stale: 1 script since");
  });

  it("gives a poll to the command that printed its handle", () => {
    const begun = (cmd, id) => script(`${raw(cmd)} text(r.session_id)`, ["", id], "completed", 10);
    const poll = script("text(await tools.write_stdin({session_id: 71}))", [record("Built")]);
    const text = packetOf(begun("npm run build", "71"), begun("npm test", "72"), poll);
    expect(text).toMatch(/Last verified: `npm run build` \[\w+\] passed/);
  });

  it("goes into the packet of a compacted request", () => {
    const reads = Array.from({ length: 12 }, (_, at) => script(raw(`cat ${at}.txt`), [`crate ${at} `.repeat(400)]));
    const { packet } = compact(requestOf(failedTest, script(patch, ["{}"]), ...reads), { budget: 4000 });
    expect(packet).toMatch(/`npm test` \[\w+\] failed.*stale: 1 edit since/);
  });

  it.each([
    [5, "failed"],
    [-5, "ran, verdict unknown"],
  ])("takes the exit code from a log, of a command begun %d ms after it: %s", (delayMs, verdict) => {
    const [call, output] = script(raw("npm run lint"), ["Looking at 3 files"]);
    const item = { type: "CommandExecution", exit_code: 2 };
    const log = [
      codexSays("user", "Fix the rounding in the till."),
      { ...codexItem(call), timestamp: new Date(1000).toISOString() },
      codexEvent({ type: "item_completed", item, started_at_ms: 1000 + delayMs }),
      codexItem(output),
    ];
    expect(buildPacket(jsonLines(log)).text).toMatch(new RegExp(`lint\` \\[\\w+\\] (?:→ )?${verdict}`));
  });
});

describe("a command that a script polls", () => {
  const running = (id, output = "") => record(output, { session_id: id });
  const begun = (cmd, id) => script(whole(cmd), [running(id, PASSES)]);
  const ended = record(FAILS, { exit_code: 1 });
  const poll = (id) => `tools.write_stdin({ session_id: ${id} })`;
  const loop = (print) => `while (r.session_id) { r = await ${poll("r.session_id")}; ${print} }`;
  const start = `let r = await ${run("npm test")}; text(r);`;

  it.each([
    ["in a loop", () => [script(start + loop("text(r)"), [running(71, PASSES), running(71), ended])]],
    ["in a loop that prints only output", () => [script(start + loop("text(r.output)"), [running(71), FAILS])]],
    ["in a silent loop", () => [script(start + loop(""), [running(71, PASSES)])]],
    ["once, if need be", () => [script(`${start} if (r) text(await ${poll("r.session_id")})`, [running(71), ended])]],
    [
      "over a wait",
      () => [
        script(start + loop("text(r)"), [running(71)], "running with cell ID 4", 30),
        answered({ type: "function_call", name: "wait", arguments: '{"cell_id":"4"}' }, [ended]),
      ],
    ],
    ["later", () => [begun("npm test", 71), script(`let r = { session_id: 71 }; ${loop("text(r)")}`, [ended])]],
    ["without a print", () => [begun("npm test", 71), script(`await ${poll(71)}`, [])]],
    ["by a stored handle", () => [begun("npm test", 71), script(`text(await ${poll("load('id')")})`, [ended])]],
  ])("%s is neither running nor passed", (_how, steps) => {
    const text = packetOf(...steps());
    expect(text).toContain("`npm test`");
    expect(text).not.toMatch(/no end seen|still running|`npm test`.*passed/);
  });

  it.each([
    ["the last poll says so", () => script(start + loop("text(r); break"), [running(71), running(71)])],
    ["the script does too", () => script(start + loop(""), [running(71)], "running with cell ID 4", 30)],
    ["what is unread is no poll", () => script(`${start} if (r) await ${run("ls")}`, [running(71)])],
  ])("runs on where %s", (_how, step) => {
    expect(packetOf(step())).toMatch(/no end seen: `npm test`.*handle 71/);
  });

  it("doesn't run on after a loop that waited for it, though another was polled unseen", () => {
    const source = `let r = { session_id: 71 }; ${loop("text(r)")} await ${poll(72)}`;
    const text = packetOf(begun("npm start", 72), begun("npm test", 71), script(source, [running(71), ended]));
    expect(text).not.toContain("no end seen: `npm test`");
  });

  it.each([
    ["a loop finds each running", `for (const id of [72, 71]) text(await ${poll("id")})`, [running(72), running(71)]],
    ["a stored handle may be either's", `text(await ${poll("load('id')")})`, [ended]],
  ])("runs on beside another where %s", (_how, source, printed) => {
    const text = packetOf(begun("npm start", 72), begun("npm test", 71), script(source, printed));
    expect(text.match(/no end seen: `.*?`/g)).toHaveLength(2);
  });

  it.each([
    ["in a loop", () => script(`let r = { session_id: 71 }; ${loop("text(r)")}`, [ended])],
    ["twice", () => script(`text(await ${poll(71)}); text(await ${poll(71)})`, [running(71), ended])],
    [
      "after that one, in a loop",
      () => script(`for (const id of [72, 71]) text(await ${poll("id")})`, [running(72), ended]),
    ],
    ["beside that one", () => script(`text(await ${poll(71)}); text(await ${poll(72)})`, [ended, running(72)])],
  ])("ends alone where another runs, polled %s", (_how, step) => {
    const text = packetOf(begun("npm start", 72), begun("npm test", 71), step());
    expect(text.match(/no end seen: `.*?`/g)).toEqual(["no end seen: `npm start`"]);
  });
});
