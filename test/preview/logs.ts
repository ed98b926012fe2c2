import { claudeReply, claudeUser, jsonLines, text } from "../support/logs.ts";

export function ranCommand(id: string, command: string, output: string, failed = false) {
  return [
    claudeReply(`m-${id}`, { type: "tool_use", id, name: "Bash", input: { command } }),
    claudeUser([{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }]),
  ];
}

export const LISTING = Array.from({ length: 40 }, (_, at) => `entry number ${at} of the listing`).join("\n");
export const SUMMARY = "We fixed `roundTotal` in src/cart.ts, after a look at `legacyRounding`. See `inventedHelper`.";

/** Messages 0 to 5 are compacted by the harness at message 6. Of the 32 steps after it, the second fails. */
export const compactedLog = jsonLines([
  claudeUser("Fix `roundTotal` in src/cart.ts. Never rename `exportInvoice`."),
  ...ranCommand("a", "cat notes.txt", LISTING),
  claudeReply("m1", { type: "thinking", thinking: "Perhaps `legacyRounding` is to blame." }),
  claudeUser("Go on."),
  claudeReply("m2", text("`roundTotal` now rounds half to even.")),
  { type: "system", subtype: "compact_boundary" },
  claudeUser(SUMMARY, { isCompactSummary: true }),
  claudeUser("Now add the coupon field."),
  ...Array.from({ length: 32 }, (_, at) => ranCommand(`b${at}`, `make step${at}`, `made ${at}`, at === 1)).flat(),
]);

export const STANDING = "Use tabs, and write no default exports.";
export const NOTE = "The parser is done. That the cache is safe is only assumed.";

function readingStep(at: number, words: string) {
  const call = { type: "tool_use", id: `c${at}`, name: "Read", input: { file_path: `src/part${at}.ts`, etag: "LONG" } };
  const content = Array.from({ length: 60 }, (_, line) => `export const part${at}_${line} = ${line};`).join("\n");
  return [
    { role: "assistant", content: [{ type: "text", text: words }, call] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content }] },
  ];
}

/** `"LONG"` stands where a test puts a number that JavaScript can't hold. */
export const requestWithNote = {
  model: "claude-test",
  max_tokens: 1000,
  messages: [
    {
      role: "user",
      content: [
        { type: "text", text: `<system-reminder>\nContents of /app/CLAUDE.md:\n\n${STANDING}\n</system-reminder>` },
        { type: "text", text: "Split the parser into parts, and keep its cache." },
      ],
    },
    ...Array.from({ length: 20 }, (_, at) =>
      readingStep(at, at === 9 ? `<ledger-note>${NOTE}</ledger-note>` : "Next."),
    ).flat(),
  ],
};
