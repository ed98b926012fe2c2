import * as z from "zod/mini";
import { option } from "../../options.ts";

export const ARMS = ["window", "summary", "packet", "note-packet", "full"] as const;
export type Arm = (typeof ARMS)[number];

export const CHECKS = ["finished", "rule", "effect", "deadEnd"] as const;
export type Check = (typeof CHECKS)[number];

const text = z.string().check(z.minLength(1));
const count = z.int().check(z.positive());

/** The command's flags, so this file must stay light to load. */
export const trialFlagsSchema = z.strictObject({
  agent: option(text, "A shell command that reads a prompt on standard input and works in the current folder"),
  out: option(text, "The folder for results, from which a later call resumes (task-trials)"),
  tasks: option(text, "A folder of tasks, or one of our sets: main or held-back (main)"),
  task: option(z.array(text), "Run only this task"),
  arm: option(z.array(z.enum(ARMS)), `Run only this arm: ${ARMS.join(", ")}`),
  runs: option(count, "Runs of each task in each arm (1)"),
  budget: option(z.int().check(z.gte(256)), "Tokens in a handover (2000)"),
  timeLimit: option(count.check(z.lte(86_400)), "Seconds that one call of the agent may take (900)"),
  concurrency: option(count, "Calls of the agent at a time (1)"),
  policy: option(text, "The policy that writes the packets"),
  load: option(z.array(text), "A module that registers policies"),
});

export type TrialFlags = z.infer<typeof trialFlagsSchema>;
