/** One small conversation, as each agent would log it. */

export const ASK = "Fix the flaky clock test. Never edit vendor/, café ☕.";
export const PLAN = "I'll run it first.";
export const COMMAND = "make test";
export const OUTPUT = "FAIL clock_test.c:12\n";
export const REPLY = "The test reads the wall clock.";

export function jsonLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

export const text = (value: string) => ({ type: "text", text: value });
const input = { command: COMMAND };
const toolUse = { type: "tool_use", id: "c1", name: "bash", input };
const toolResult = { type: "tool_result", tool_use_id: "c1", content: OUTPUT, is_error: true };

export const anthropicRequest = {
  model: "claude-test",
  messages: [
    { role: "user", content: ASK },
    { role: "assistant", content: [text(PLAN), toolUse] },
    { role: "user", content: [toolResult] },
    { role: "assistant", content: [text(REPLY)] },
  ],
};

export function claudeUser(content: unknown, extra = {}) {
  return { type: "user", message: { role: "user", content }, ...extra };
}

export function claudeReply(id: string, block: unknown, extra = {}) {
  const usage = { input_tokens: 3, cache_creation_input_tokens: 20, cache_read_input_tokens: 100 };
  return { type: "assistant", message: { id, role: "assistant", model: "m", content: [block], usage }, ...extra };
}

export const claudeCodeLog = [
  { type: "file-history-snapshot" },
  claudeUser(ASK, { cwd: "/app", gitBranch: "main" }),
  claudeReply("m1", text(PLAN)),
  claudeReply("m1", toolUse),
  claudeUser([toolResult]),
  claudeReply("m2", text(REPLY)),
];

export const codexItem = (payload: unknown) => ({ type: "response_item", payload });
export const codexEvent = (payload: unknown) => ({ type: "event_msg", payload });
export const codexSays = (role: string, words: string) =>
  codexItem({
    type: "message",
    role,
    content: [{ type: role === "user" ? "input_text" : "output_text", text: words }],
  });

export const codexLog = [
  { type: "session_meta", payload: { cwd: "/app", git: { branch: "main" } } },
  { type: "turn_context", payload: { cwd: "/app", model: "m" } },
  codexSays("user", ASK),
  codexEvent({ type: "user_message", message: ASK }),
  codexSays("assistant", PLAN),
  codexItem({ type: "function_call", call_id: "c1", name: "bash", arguments: JSON.stringify(input) }),
  codexItem({ type: "function_call_output", call_id: "c1", output: OUTPUT, status: "failed" }),
  codexEvent({ type: "token_count", info: { last_token_usage: { input_tokens: 123 } } }),
  codexSays("assistant", REPLY),
];

export const piSays = (role: string, content: unknown, extra = {}) => ({
  type: "message",
  message: { role, content, ...extra },
});

export const piLog = [
  { type: "session", cwd: "/app" },
  piSays("user", [text(ASK)]),
  piSays("assistant", [text(PLAN), { type: "toolCall", id: "c1", name: "bash", arguments: input }], {
    model: "m",
    usage: { input: 3, cacheRead: 100, cacheWrite: 20 },
  }),
  piSays("toolResult", [text(OUTPUT)], { toolCallId: "c1", isError: true }),
  piSays("assistant", [text(REPLY)]),
];

const tokens = { input: 3, cache: { read: 100, write: 20 } };

export const openCode1Export = {
  info: { directory: "/app" },
  messages: [
    { info: { id: "m0", role: "user", summary: { diffs: [] } }, parts: [text(ASK)] },
    {
      info: { id: "m1", role: "assistant", modelID: "m", tokens },
      parts: [
        { type: "step-start" },
        text(PLAN),
        { type: "tool", callID: "c1", tool: "bash", state: { status: "error", input, error: OUTPUT } },
      ],
    },
    { info: { id: "m2", role: "assistant" }, parts: [text(REPLY)] },
  ],
};

export const openCode2Export = {
  info: { location: { directory: "/app" } },
  messages: [
    { type: "user", text: ASK },
    {
      type: "assistant",
      model: { id: "m" },
      tokens,
      content: [
        text(PLAN),
        { type: "tool", id: "c1", name: "bash", state: { status: "error", input, error: { message: OUTPUT } } },
      ],
    },
    { type: "assistant", content: [text(REPLY)] },
    { type: "idle", outcome: "succeeded" },
  ],
};

const geminiResult = [{ functionResponse: { id: "c1", name: "bash", response: { error: OUTPUT } } }];

export const geminiCliLog = {
  sessionId: "s",
  messages: [
    { id: "0", type: "user", content: [{ text: ASK }] },
    {
      id: "1",
      type: "gemini",
      content: PLAN,
      model: "m",
      tokens: { input: 123 },
      toolCalls: [{ id: "c1", name: "bash", args: input, status: "error", result: geminiResult }],
    },
    { id: "2", type: "info", content: "Update available" },
    { id: "3", type: "gemini", content: REPLY },
  ],
};

/** Each message as "role: its parts", for comparing at a glance. */
export function outline({ messages }): string[] {
  const show = (part) => (part.origin ? `(${part.origin}) ${part.text}` : (part.text ?? part.name ?? part.label));
  return messages.map(({ role, parts }) => `${role}: ${parts.map(show).join(" | ")}`);
}
