export type { RequiredFact } from "./case.ts";
export { type EvaluateOptions, type Evaluation, evaluate } from "./evaluate.ts";
export { type Fixture, generateFixtures } from "./fixtures/generate.ts";
export { type GateOptions, type GateResult, gate } from "./gate/gate.ts";
export type { TaskOutcome } from "./gate/outcomes.ts";
export type { Log } from "./logs/conversation.ts";
export type { LabelledFact } from "./logs/facts.ts";
