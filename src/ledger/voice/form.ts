import type { Span } from "../../span.ts";
import type { Speaker } from "../event.ts";

/** Every kind of prose in a conversation, and whose it is. */
export const SPEAKER_OF = {
  typed: "user",
  /** Typed in refusing a call, or straight after interrupting the agent. */
  correction: "user",
  /** Given to a question tool. */
  answer: "user",
  /** A slash command's name. Its arguments are typed. */
  command: "user",
  /** Typed while a tool ran, and folded into its result by the harness. The tool could have forged it. */
  relayed: "user",
  paste: "paste",
  /** Said on the way to a tool call. */
  narration: "agent",
  /** Said on handing back to the user. */
  reply: "agent",
  /** What the agent wrote for whoever carries on, inside `<ledger-note>`. */
  note: "agent",
  /** Put to the user through a question tool. */
  asked: "agent",
  /** Written by the agent and approved by the user. */
  plan: "agent",
  /** The body of a commit, a ticket or a comment. */
  written: "agent",
  /** A subagent's answer. */
  report: "tool",
  /** News from outside the conversation, such as the end of a background command or of a CI run. */
  event: "tool",
  /** The body of an invoked skill or slash command. */
  skill: "injected",
  /** The project's standing instructions, such as AGENTS.md. */
  instructions: "injected",
  /** The harness's bookkeeping. */
  notice: "injected",
  interruption: "injected",
  system: "system",
  summary: "summary",
  /** One of our own packets, before it is taken apart. */
  packet: "summary",
  /** A computed line of an earlier packet. */
  record: "summary",
} as const satisfies Record<string, Speaker>;

export type Form = keyof typeof SPEAKER_OF;

export interface Stretch extends Span {
  readonly form: Form;
}
