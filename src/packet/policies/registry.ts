import { ContextLedgerError } from "../../errors.ts";
import type { Policy } from "../policy.ts";
import { precisionFrontier } from "./precision-frontier.ts";
import { recency } from "./recency.ts";

const policies = new Map([precisionFrontier, recency].map((policy) => [policy.name, policy]));

/** Makes a policy available by name. A name is taken for good, since the same options must give the same packet. */
export function registerPolicy(policy: Policy): void {
  if (typeof policy?.name !== "string" || policy.name === "" || typeof policy.worth !== "function") {
    throw new ContextLedgerError("invalid-option", "Invalid policy: expected a name and a worth function");
  }
  if ((policies.get(policy.name) ?? policy) !== policy) {
    throw new ContextLedgerError("invalid-option", `A policy named "${policy.name}" is already registered`);
  }
  policies.set(policy.name, policy);
}

export function policyNames(): string[] {
  return [...policies.keys()];
}

export function getPolicy(name: string = precisionFrontier.name): Policy {
  const policy = policies.get(name);
  if (policy) return policy;
  throw new ContextLedgerError(
    "invalid-option",
    `Invalid option "policy": expected one of ${policyNames().join(", ")}`,
  );
}
