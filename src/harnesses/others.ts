import type { Harness, Marker } from "./harness.ts";

const TAG_NAME = /^<([\w-]+)/;

/** People type tags too, so a tag that is listed nowhere stays as typed. */
const MARKERS: readonly Marker[] = [
  { tag: /^user[_-](?:query|message|input|request|prompt)$/i, form: "typed" },
  {
    tag: /^(?:custom_instructions|always_applied_workspace_rules)$/,
    form: "instructions",
    standing: { kind: "instructions", name: TAG_NAME },
  },
  { tag: /^explicit_instructions$/, form: "skill", standing: { kind: "command", name: /type="([^"\n]+)/ } },
  { tag: /^user_info$/, form: "notice", standing: { kind: "environment", name: TAG_NAME } },
  { tag: /^(?:ide[_-]|system[_-]|environment_|attached_|additional_|file_content$)/, form: "notice" },
  { tag: /[_-](?:reminder|notification|hook)$/, form: "notice" },
  { opening: /^(?:<summary>|Here is a summary of the conversation to date)/, form: "summary" },
  {
    opening:
      /^[[#* ]{0,4}(?:(?:previous|earlier) conversation summary|summary of (?:the )?(?:previous|earlier) conversation)/i,
    form: "summary",
  },
];

/** What agents without a log reader of their own have in common: Cursor, Cline, Copilot, SWE-agent and the like. */
export const others: Harness = { title: "other agents", markers: MARKERS };
