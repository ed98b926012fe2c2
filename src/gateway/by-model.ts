/** The name is the client's text, and each wildcard multiplies the work of matching it. */
const LONGEST_MODEL_NAME = 200;

/** Looks a model up in a table whose names may hold `*`. An exact name wins, then the one that spells out the most. */
export function byModel<Value>(entries: readonly (readonly [string, Value])[]): (model?: string) => Value | undefined {
  const rows = entries
    .toSorted(([first], [second]) => specificity(second) - specificity(first))
    .map(([name, value]) => ({ pattern: patternOf(name), value }));
  return (model = "") => rows.find(({ pattern }) => pattern.test(model.slice(0, LONGEST_MODEL_NAME)))?.value;
}

function specificity(name: string): number {
  return name.includes("*") ? name.replaceAll("*", "").length : LONGEST_MODEL_NAME + 1;
}

function patternOf(name: string): RegExp {
  return new RegExp(`^${name.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*")}$`);
}
