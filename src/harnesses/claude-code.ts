import type { Harness, Marker } from "./harness.ts";

const REMINDER = /^system-reminder$/;

const MARKERS: readonly Marker[] = [
  { tag: /^command-args$/, form: "typed" },
  { tag: /^command-name$/, form: "command" },
  { tag: /^pasted_content$/, form: "paste" },
  { tag: /^(?:task-notification|teammate-message)$/, form: "report" },
  { tag: /^(?:command-|local-command-|bash-)|-(?:event|command)$/, form: "notice" },
  { opening: /^\[Request interrupted/, form: "interruption" },
  { opening: /^This session is being continued from a previous conversation/, form: "summary" },
  { opening: /^(?:Caveat: The messages below were generated|\[Image[: ]|Stop hook feedback:)/, form: "notice" },
  {
    opening: /^(?:Implement the following plan:\s*\n|A plan file exists from plan mode)/,
    form: "plan",
    standing: { kind: "plan" },
  },
  { opening: /^Base directory for this skill:/, form: "skill", standing: { kind: "skill", name: /: (.+)/ } },
  { opening: /^The following skills were invoked/, form: "skill", standing: { kind: "skill" } },
  {
    opening: /^Contents of [^\n]{1,400} \(user's auto-memory/,
    form: "instructions",
    standing: { kind: "memory", name: /Contents of (.+?) \(/ },
  },
  {
    tag: REMINDER,
    opening: /^Contents of [^\n]{1,400}:\r?\n/,
    form: "instructions",
    standing: { kind: "instructions", name: /Contents of (.+?)(?: \(.*)?:\r?\n/ },
  },
  {
    opening: /^(?:As you answer the user's questions[^\n]*\s+)?(?:# claudeMd|Codebase and user instructions)/,
    form: "instructions",
    standing: { kind: "instructions", name: "CLAUDE.md" },
  },
  {
    opening: /^As you answer the user's questions/,
    form: "notice",
    standing: { kind: "environment", name: "context" },
  },
  {
    opening: /^(?:Today's date is|The date has changed)/,
    tag: REMINDER,
    form: "notice",
    standing: { kind: "environment", name: "date" },
  },
  { opening: /^The following skills are available/, form: "notice", standing: { kind: "skills", isDelta: true } },
  {
    opening: /^(?:Available agent types|New agent types are|The following agent types are no longer)/,
    form: "notice",
    standing: { kind: "agents", isDelta: true },
  },
  {
    opening:
      /^(?:(?:The following|\d+) deferred tools? |# MCP Server Instructions|The following MCP servers have disconnected)/,
    form: "notice",
    standing: { kind: "tools", isDelta: true },
  },
  { tag: /^available-deferred-tools$/, form: "notice", standing: { kind: "tools" } },
];

export const claudeCode: Harness = {
  title: "Claude Code",
  markers: MARKERS,
  standingTools: [{ tool: "ExitPlanMode", opening: /^User has approved (?:your|the) plan/, kind: "plan" }],
};
