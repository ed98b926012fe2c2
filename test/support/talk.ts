import { buildPacket } from "../../src/index.ts";

/** Builds an Anthropic request step by step, so that a test reads like the conversation that it is about. */
export class Talk {
  messages = [];
  #calls = 0;

  #push(role, block) {
    const last = this.messages.at(-1);
    if (last?.role === role) last.content.push(block);
    else this.messages.push({ role, content: [block] });
    return this;
  }

  user(text) {
    return this.#push("user", { type: "text", text });
  }

  agent(text) {
    return this.#push("assistant", { type: "text", text });
  }

  tool(name, input, content, failed = false) {
    const id = `toolu_${++this.#calls}`;
    this.#push("assistant", { type: "tool_use", id, name, input });
    return this.#push("user", { type: "tool_result", tool_use_id: id, content, ...(failed && { is_error: true }) });
  }

  run(command, output, failed = false) {
    return this.tool("Bash", { command }, failed ? `Exit code 1\n${output}` : output, failed);
  }

  read(path, text = "export const placeholder = 1;") {
    return this.tool("Read", { file_path: path }, text);
  }

  edit(path, added = "return computeTotal(order);") {
    return this.tool("Edit", { file_path: path, old_string: "return 0;", new_string: added }, "Updated.");
  }

  /** Whole turns of ordinary work, each about a module of its own. */
  busy(turns, from = 0) {
    for (let turn = from; turn < from + turns; turn++) {
      const name = `${TOPICS[turn % TOPICS.length]}${turn}`;
      this.user(`Please tidy the ${name} module and explain what its helpers do.`)
        .agent(`Let me look at the ${name} module.`)
        .read(`/repo/src/${name}.ts`, `export function ${name}Helper(input) {\n  return input.length;\n}\n`.repeat(20))
        .edit(`/repo/src/${name}.ts`, `export function ${name}Helper(items: string[]) {`)
        .agent(
          `The ${name} module is tidy: ${name}Helper counts its items, and the unused ${name}Legacy export is gone.`,
        );
    }
    return this;
  }

  get request() {
    return { model: "test", max_tokens: 100, messages: this.messages };
  }
}

const TOPICS = ["billing", "search", "export", "upload", "invoice", "profile", "mailer"];

export const begin = () =>
  new Talk().user("<environment_context><cwd>/repo</cwd></environment_context>").user("Fix the rounding.");

/** The text under one heading of a packet. */
export function section(packet, heading) {
  return packet.split(/^## |^Left out: /m).find((part) => part.startsWith(heading)) ?? "";
}

export const packet = (talk) => buildPacket(talk.request).text;

export const under = (heading, talk) => section(packet(talk), heading);

export function eventWith(receipt, words) {
  return receipt.events.find(({ text }) => text.includes(words));
}
