/** A name is the client's text, and no real one is nearly this long. */
const LONGEST_NAME = 200;

const ROUTING = /^(?:(?:us|eu|jp|au|ca|apac|us-gov|global|regional)\.)?(?:[a-z]+\.(?=[a-z]))?/;
const VERSION = /\[.*|@.*|(?:-v\d+)?:(?:\d.*k|\d|beta|free|thinking|latest)$/;
const RELEASE = /-(?:latest|\d{8}|\d{4}-\d\d-\d\d)$/;

/**
 * One spelling for a model, whoever serves it: `us.anthropic.claude-opus-4-5-20251101-v1:0`,
 * `anthropic/claude-opus-4.5` and `claude-opus-4-5@20251101` are all `claude-opus-4-5`.
 */
export function plainName(model: string): string {
  const name = model.slice(0, LONGEST_NAME).toLowerCase().replace(/^.*\//, "").replace(ROUTING, "");
  return name.replace(VERSION, "").replace(RELEASE, "").replace(/[.:_]/g, "-");
}
