import { ContextLedgerError } from "../errors.ts";
import { FEATURE_NAMES, type FeatureName } from "./features.ts";
import type { Policy } from "./policy.ts";
import fitted from "./weights.json" with { type: "json" };

/** The most points that the kernel takes for a feature. */
const LARGEST_WEIGHT = 0x7fff;

/** The default. Its weights are fitted to what agents needed after a cut in real logs. */
export const precisionFrontier: Policy & Required<Pick<Policy, "ranking" | "weights">> = {
  name: "precision-frontier",
  worth: ({ prominence }) => prominence,
  ranking: fitted.ranking,
  weights: fitted.scan,
  floor: fitted.floor,
  floorBesideNote: fitted.floorBesideNote,
};

/** The baseline: the newest facts that fit, whatever they are. */
const recency: Policy = {
  name: "recency",
  protects: false,
  discountsRepeats: false,
  worth: ({ kind, age, turnsAgo }) => (kind === "name" ? 0 : 1 / (1 + age + turnsAgo)),
};

const policies = new Map([precisionFrontier, recency].map((policy) => [policy.name, policy]));

/** Makes a policy available by name. A name is taken for good, since the same options must give the same packet. */
export function registerPolicy(policy: Policy): void {
  if (typeof policy?.name !== "string" || policy.name === "" || typeof policy.worth !== "function") {
    throw new ContextLedgerError("invalid-option", "Invalid policy: expected a name and a worth function");
  }
  for (const [feature, points] of Object.entries(policy.ranking ?? {})) {
    if (!FEATURE_NAMES.includes(feature as FeatureName)) {
      throw new ContextLedgerError("invalid-option", `Invalid policy: there is no feature named "${feature}"`);
    }
    if (!Number.isInteger(points) || Math.abs(points) > LARGEST_WEIGHT) {
      throw new ContextLedgerError("invalid-option", `Invalid policy: the weight of "${feature}" is no 16-bit integer`);
    }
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
