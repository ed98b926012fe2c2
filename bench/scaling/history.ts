export interface Request {
  readonly model: string;
  readonly max_tokens: number;
  readonly system?: string;
  readonly messages: readonly Message[];
}

export interface Message {
  readonly role: "system" | "user" | "assistant";
  readonly content: unknown;
}

export const RULE = "Never edit anything under vendor/.";

export const user = (content: string): Message[] => [{ role: "user", content }];
export const agent = (content: string): Message[] => [{ role: "assistant", content }];

export function tool(name: string, input: unknown, result: string, failed = false, id = "call"): Message[] {
  return [
    { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result, is_error: failed }] },
  ];
}

export const run = (command: string, result = "", failed = false): Message[] =>
  tool("Bash", { command }, result, failed);

export const edit = (path: string, text = "return 1;"): Message[] =>
  tool("Edit", { file_path: path, old_string: "return 0;", new_string: text }, "Updated.");

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** An Anthropic request: a goal with a rule, then the given messages, then an ordinary last turn. */
export function around(middle: readonly Message[], system?: string): Request {
  const opening = [user(`Move billing to integer cents. ${RULE}`), agent("I will start with the totals.")];
  const closing = [agent("That part is done."), user("Now run the tests."), run("npm test", "Tests  4 passed")];
  return { model: "test", max_tokens: 100, system, messages: [...opening, middle, ...closing].flat() };
}
