import type { Envelope, Harness, Marker } from "./harness.ts";

const TAG_NAME = /^<([\w-]+)/;

/** People type tags too, so a tag that is listed nowhere stays as typed. */
const MARKERS: readonly Marker[] = [
  { tag: /^user[_-](?:query|message|input|request|prompt)$/i, form: "typed" },
  {
    tag: /^(?:custom_instructions|always_applied_workspace_rules)$/,
    form: "instructions",
    standing: { kind: "instructions", name: TAG_NAME },
  },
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

const ENVELOPES: readonly Envelope[] = [
  // Copilot
  { head: /^(?=Command is running in terminal with ID=(?<running>[\w-]+))/ },
  // mini-swe-agent
  {
    head: /^<returncode>(?<code>-?\d+)<\/returncode>\s*(?:<warning>[^<]*<\/warning>\s*)?(?:<output(?:_head)?>)?/,
    tail: /<\/output(?:_tail)?>$/,
  },
  // SWE-agent, then OpenHands
  { tail: /(?:^|\n)\(Open file: .*\)\n\(Current directory: .*\)\nbash-\$$/ },
  {
    tail: /(?:(?:^|\n)\[(?:The command|Current working|Python interpreter).*\]){0,3}\n\[Command finished with exit code (?<code>-?\d+)\]$/,
  },
];

/** What agents without a log reader of their own have in common: Cursor, Copilot, SWE-agent and the like. */
export const others: Harness = {
  title: "other agents",
  markers: MARKERS,
  tools: {
    read: "view view_file open open_file",
    search: "list_dir find_file search search_dir search_file codebase_search file_search fetch",
    edit: "edit_file search_replace str_replace insert str_replace_editor str_replace_based_edit_tool",
    write: "create create_file",
    run: "sh run_command execute_bash run_terminal_cmd run_in_terminal terminal",
    poll: "get_terminal_output command_status",
    todo: "manage_todo_list",
    ignore: "think recall ledger_recall submit finish",
  },
  envelopes: ENVELOPES,
};
