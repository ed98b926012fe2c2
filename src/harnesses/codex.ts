import type { Harness, Marker } from "./harness.ts";

const TAG_NAME = /^<([\w-]+)/;

const MARKERS: readonly Marker[] = [
  { tag: /^turn_aborted$/, form: "interruption" },
  { tag: /^subagent_notification$/, form: "report" },
  { tag: /^(?:user_shell_\w+|user_action|image)$/, form: "notice" },
  { opening: /^Another language model started to solve this problem/, form: "summary" },
  { opening: /^# (?:Files mentioned by the user|Context from my IDE setup)/, form: "notice" },
  { opening: /^PLEASE IMPLEMENT THIS PLAN:/, form: "plan", standing: { kind: "plan" } },
  { tag: /^skill$/, form: "skill", standing: { kind: "skill", name: /name(?:>|=")([^<"\n]+)/ } },
  {
    opening: /^# (?:AGENTS|CLAUDE|GEMINI)\.md instructions/,
    form: "instructions",
    standing: { kind: "instructions", name: /^# (.+)/ },
  },
  {
    tag: /^(?:INSTRUCTIONS|user_instructions)$/,
    form: "instructions",
    standing: { kind: "instructions", name: TAG_NAME },
  },
  // A later one gives only the fields that changed.
  { tag: /^environment_context$/, form: "notice", standing: { kind: "environment", isDelta: true } },
  { tag: /^skills_instructions$/, form: "notice", standing: { kind: "skills", name: TAG_NAME } },
  { tag: /^(?:apps|plugins)_instructions$/, form: "notice", standing: { kind: "tools", name: TAG_NAME } },
  {
    tag: /^(?:permissions|collaboration_mode|personality_spec|app-context|model_switch)$/,
    form: "notice",
    standing: { kind: "environment", name: TAG_NAME },
  },
];

export const codex: Harness = { title: "Codex", markers: MARKERS };
