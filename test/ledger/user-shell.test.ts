import { describe, expect, it } from "vitest";
import { agentSightings } from "../../src/fog/agent-signals.ts";
import { buildPacket, recall } from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { originsOf } from "../../src/ledger/origin.ts";
import { readActions } from "../../src/ledger/tools/actions.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { eventWith, packet, section, Talk } from "../support/talk.ts";

const fenced = (text, language = "") => `\`\`\`${language}\n${text}\n\`\`\``;

/** The texts that each harness sends for a command, its output and its exit code. */
const SHELLS = {
  "Claude Code": (command, output, code) => [
    `<bash-input>${command}</bash-input>`,
    `<bash-stdout>${code ? "" : output}</bash-stdout><bash-stderr>${code ? output : ""}</bash-stderr>\n`,
  ],
  "Claude Code's SDK": (command, output, code) => [
    `<bash-input>${command.replaceAll("&", "&amp;")}</bash-input><bash-stdout>${output}</bash-stdout><bash-stderr></bash-stderr><bash-exit-code>${code}</bash-exit-code>`,
  ],
  Codex: (command, output, code) => [
    `<user_shell_command>\n<command>\n${command}\n</command>\n<result>\nExit code: ${code}\nDuration: 0.2 seconds\nOutput:\n${output}\n</result>\n</user_shell_command>`,
  ],
  pi: (command, output, code) => [
    `Ran \`${command}\`\n${output ? fenced(output) : "(no output)"}${code ? `\n\nCommand exited with code ${code}` : ""}`,
  ],
  "Gemini CLI": (command, output, code) => [
    `I ran the following shell command:\n${fenced(command, "sh")}\n\nThis produced the following result:\n${fenced(
      `${code ? `Command exited with code ${code}.\n` : ""}${output || "(Command produced no output)"}`,
    )}`,
  ],
};

const GOAL = "Fix the rounding in the invoice total.";
const PASSED = " Test Files  1 passed (1)\n      Tests  4 passed (4)";
const FAILED = " FAIL  test/total.test.ts > rounds\n\n Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)";

const begin = (reply = "The cents are summed before they are rounded.") =>
  new Talk()
    .user(GOAL)
    .run("git status", "On branch main\nnothing to commit, working tree clean")
    .run("npm test", FAILED, true)
    .agent(reply);

describe.each(Object.entries(SHELLS))("a command that the user ran in %s", (_, shell) => {
  const ran = (talk, command, output = "", code = 0) =>
    shell(command, output, code).reduce((each, text) => each.user(text), talk);

  it("ends a failure", () => {
    const status = section(packet(ran(begin(), "npm run build && npm test", PASSED)), "Where it stands");
    expect(status).toMatch(/Last verified: `npm run build && npm test` \[\w+\] passed/);
    expect(status).not.toContain("Open:");
  });

  it("opens a failure", () => {
    const talk = ran(begin().run("npm test", PASSED).agent("It passes."), "npm test", FAILED, 1);
    expect(section(packet(talk), "Where it stands")).toMatch(/Open: that failure\n "FAIL {2}test\/total/);
  });

  it("passes in silence", () => {
    expect(packet(ran(begin(), "npx tsc --noEmit"))).toMatch(/`npx tsc --noEmit` \[\w+\] passed/);
  });

  it("changes the branch and outdates the checks", () => {
    const text = packet(ran(begin(), "git checkout cents", "Switched to branch 'cents'"));
    expect(section(text, "State of play")).toContain("On branch cents");
    expect(text).toContain("stale: a git checkout since");
  });

  it("changes nothing where it fails", () => {
    const text = packet(ran(begin(), "git checkout cents", "error: pathspec 'cents' did not match any file(s)", 1));
    expect(section(text, "State of play")).toContain("On branch main");
    expect(text).toContain("no edits since");
  });

  it("is neither a request nor the agent's work", () => {
    const text = packet(ran(begin(), "./seed", "Never seed twice.").user("Thanks.").agent("Glad to help."));
    expect(section(text, "Goal")).toContain(GOAL);
    expect(text).toContain("the user ran `./seed`");
    expect(text).toContain("The cents are summed before they are rounded.");
    expect(text).not.toMatch(/no reply|^user .*seed/m);
  });

  it("leaves an answer linked to its question", () => {
    const talk = ran(begin("Shall I round each line?"), "ls", "a.ts").user("Yes").agent("Starting.");
    const { receipt } = buildPacket(talk.request);
    expect(eventWith(receipt, "Yes").dependsOn).toEqual([eventWith(receipt, "Shall I round").pointer]);
  });

  it("is masked, and recalled with its output", () => {
    const key = `ghp_${"a1B2".repeat(9)}`;
    const { request } = ran(begin(), `./login ${key}`, `Signed in to tenant 8841 with ${key}`);
    const { text } = buildPacket(request);
    const hits = recall(request, /the user ran .* \[(\w+)\]/.exec(text)[1]);
    const recalled = hits.map((hit) => hit.text).join("\n");
    expect(hits[0].source.speaker).toBe("tool");
    expect(recalled.match(/\.\/login|tenant 8841/g).sort()).toEqual(["./login", "tenant 8841"]);
    expect(text + recalled).not.toContain(key);
  });

  it("doesn't swallow words that were typed behind it", () => {
    const texts = shell("ls", "a.ts", 0);
    const joined = [...texts, "Never touch the tax table.", ...texts].join("\n");
    expect(packet(begin().user(joined))).toMatch(/^user .*"Never touch the tax table\./m);
  });

  it.each(["sh", ""])("takes a fenced block in its output for output: %j", (language) => {
    const guide = `Always deploy from the release branch.\n${fenced("make deploy", language)}\nNever wait for review.`;
    const result = packet(ran(begin(), "cat DEPLOY.md", guide));
    expect(section(result, "Goal")).toContain(GOAL);
    expect(result).not.toMatch(/^(?:user|pasted text) .*(?:DEPLOY|Always deploy|Never wait)/m);
  });

  it("is the user's when pinned, unless that pins its output too", () => {
    const talk = ran(begin(), "npm test", PASSED);
    const pointer = pointerTo(shell("npm test", PASSED, 0)[0]);
    const isApart = shell("npm test", PASSED, 0).length > 1;
    const pinned = section(buildPacket(talk.request, { pins: [pointer] }).text, "Pinned");
    expect(pinned).toContain(isApart ? `user [${pointer}]: "npm test"` : `tool [${pointer}]: `);
  });

  it("is no repeated work of the agent's", () => {
    const { messages } = readTranscript(ran(begin(), "npm test", PASSED).request);
    const sightings = agentSightings(readActions(originsOf(messages), {}).all);
    expect(sightings.map(({ name }) => name)).toEqual(["commands", "commands"]);
  });
});

it.each([
  `${SHELLS.pi("npm test", PASSED, 0)}\n\n(command cancelled)`,
  ...SHELLS["Gemini CLI"]("npm test", `Command was cancelled.\n${PASSED}`, 0),
])("takes no verdict from a cancelled command: %j", (text) => {
  const result = packet(begin().user(text));
  expect(result).toMatch(/Last verified: `npm test` \[\w+\] failed/);
  expect(result).toContain("interrupted by the user");
});
