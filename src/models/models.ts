import { WINDOWS_JSON } from "./generated/windows.ts";
import { plainName } from "./name.ts";

interface ModelFacts {
  /** Input and output together, in the model's own tokens. */
  readonly window?: number;
  /** The model's tokens for one o200k token, at the 90th percentile. docs/compaction.md has the method. */
  readonly margin: number;
}

/** The first match holds. A window here serves for a model that is newer than the table of windows. */
const FAMILIES: readonly (ModelFacts & { readonly names: RegExp })[] = [
  { names: /claude-(?:[a-z]+-)?4-6\b/, margin: 1.65, window: 1_000_000 },
  { names: /claude-(?:[a-z]+-)?(?:[23]\b|4(?!-[6-9]\b))/, margin: 1.35, window: 200_000 },
  { names: /claude/, margin: 2.15, window: 1_000_000 },
  { names: /^(?:gpt-|chatgpt|codex|o\d)/, margin: 1.25 },
];
/** Not measured. It is the figure of the older Claude models, the middle of those that were. */
const OTHER_FAMILY: ModelFacts = { margin: 1.35 };

let windows: ReadonlyMap<string, number> | undefined;

/** A variant such as `gpt-5-codex-high` has the window of its base. Another version or size doesn't. */
function listedWindow(name: string): number | undefined {
  windows ??= new Map(Object.entries(JSON.parse(WINDOWS_JSON)));
  const base = name.replace(/-[a-z][^-]*$/, "");
  return windows.get(name) ?? (base === name || !base.includes("-") ? undefined : listedWindow(base));
}

/** One request asks several times, and the next is nearly always for the same model. */
let last: { readonly model: string; readonly facts: ModelFacts } | undefined;

export function modelFacts(model: string | undefined): ModelFacts {
  if (!model) return OTHER_FAMILY;
  if (last?.model !== model) last = { model, facts: lookUp(model) };
  return last.facts;
}

function lookUp(model: string): ModelFacts {
  const name = plainName(model);
  const { margin, window } = FAMILIES.find(({ names }) => names.test(name)) ?? OTHER_FAMILY;
  return { margin, window: listedWindow(name) ?? window };
}
