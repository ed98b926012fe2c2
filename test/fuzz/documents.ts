import { generateConversation } from "../support/conversation.ts";
import * as logs from "../support/logs.ts";
import { FORMATS, type Json, toRequest } from "../support/requests.ts";
import { anyText, INHERITED_KEYS, type Random, several } from "./text.ts";

const TRAJECTORY = {
  trajectory_format: "mini-swe-agent-1",
  messages: [
    { role: "user", content: logs.ASK },
    { role: "assistant", content: `${logs.PLAN}\n\`\`\`bash\n${logs.COMMAND}\n\`\`\`` },
    { role: "user", content: `<returncode>1</returncode>\n<output>\n${logs.OUTPUT}</output>` },
  ],
};
const LOGS = [
  ...[logs.claudeCodeLog, logs.codexLog, logs.piLog],
  ...[logs.openCode1Export, logs.openCode2Export, logs.geminiCliLog, TRAJECTORY],
];

const TOOLS = "Bash Read Edit Write TodoWrite TaskUpdate AskUserQuestion ExitPlanMode Task apply_patch write_stdin";
const KINDS =
  "user assistant system tool developer model text image image_url file document thinking reasoning summary " +
  "tool_use tool_result tool-call tool-result function_call compaction compacted attachment queue-operation";
const KEYS =
  "role type content text parts id name input arguments output command file_path todos status taskId session_id " +
  "questions answers plan edits source data url compaction isCompactSummary isMeta cwd usage message payload";
const WORDS = [...TOOLS.split(" "), ...KINDS.split(" "), ...INHERITED_KEYS];
const KEY_NAMES = [...KEYS.split(" "), ...INHERITED_KEYS];
const SCALARS = [null, true, false, 0, -1, 1.5, 2 ** 53, 1e308, ""];

function anyValue(random: Random, depth = 2): Json {
  const roll = random.next() * (depth > 0 ? 1 : 0.6);
  if (roll < 0.6) return roll < 0.2 ? random.pick(SCALARS) : roll < 0.4 ? random.pick(WORDS) : anyText(random, 8);
  const inner = () => anyValue(random, depth - 1);
  if (roll < 0.75) return several(random, 3, inner);
  return Object.fromEntries(several(random, 4, () => [random.pick(KEY_NAMES), inner()]));
}

/** A copy in which this share of the values is replaced, and of the items and keys dropped, doubled or added. */
export function damaged(random: Random, value: Json, share: number): Json {
  const { next, pick } = random;
  if (next() < share) return anyValue(random);
  if (typeof value !== "object" || value === null) return value;
  const copies = (item: Json) => (next() < share ? pick([[], [item, item]]) : [item]);
  if (Array.isArray(value)) return value.flatMap(copies).map((item) => damaged(random, item, share));
  const entries = Object.entries(value).flatMap(copies);
  const added = next() < share * 2 ? [[pick(KEY_NAMES), anyValue(random)]] : [];
  return Object.fromEntries([...entries.map(([key, inner]) => [key, damaged(random, inner, share)]), ...added]);
}

/** A well-formed request in any format, with awkward text wherever text can stand. */
export function anyRequest(random: Random, mostSteps: number): Json {
  const { next, pick, upTo } = random;
  const spoil = (text: string) => (next() < 0.6 ? text : pick([text, ""]) + anyText(random));
  const turns = generateConversation({
    seed: upTo(2 ** 30),
    steps: upTo(mostSteps),
    thinking: pick([0, 0.3]),
    userShare: 0.3,
    resultLines: 4,
  });
  for (const turn of turns) {
    turn.text &&= spoil(turn.text) || turn.text;
    for (const call of turn.role === "agent" ? turn.calls : []) {
      call.result = spoil(call.result);
      for (const [key, value] of Object.entries(call.input)) call.input[key] = spoil(String(value));
      if (next() < 0.2) call.name = pick(WORDS);
      if (next() < 0.2) call.input[pick(KEYS.split(" "))] = anyValue(random);
    }
  }
  return toRequest(pick(FORMATS), turns, { system: spoil("Be careful.") });
}

/** A log or a request as a file would hold it, in any state of repair. */
export function anyFile(random: Random): string {
  const { next, pick, upTo } = random;
  const roll = next();
  if (roll < 0.08) return several(random, 6, () => pick(["User: ", "Assistant: ", ""]) + anyText(random)).join("\n");
  const document = damaged(random, roll < 0.4 ? anyRequest(random, 3) : pick(LOGS), pick([0, 0.01, 0.03, 0.1]));
  const asLines = Array.isArray(document) && next() < 0.8;
  const text = asLines ? logs.jsonLines(document) : JSON.stringify(document, null, pick([0, 0, 1]));
  if (next() < 0.8) return text;
  const at = upTo(text.length);
  return text.slice(0, at) + anyText(random, 2) + text.slice(at + pick([0, 1, 20, text.length]));
}
