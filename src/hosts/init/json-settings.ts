import { getNodeValue, type Node, type ParseError, parseTree, stripComments } from "jsonc-parser";
import { ContextLedgerError } from "../../errors.ts";
import { appendMember, endOf, removeMember, replaceValue } from "./json-text.ts";

/** Picks an item of an array. A new one starts out with the keys of `beside`. */
export interface Item {
  readonly matches: (item: unknown) => boolean;
  readonly beside?: object;
}

export interface Setting {
  readonly path: readonly (string | Item)[];
  /** Absent for a setting that must not be there. */
  readonly value?: unknown;
}

function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function parse(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root && errors.length === 0) return root;
  throw new ContextLedgerError("malformed-input", `Line ${lineOf(text, errors[0]?.offset ?? 0)} is not valid JSON`);
}

/** The root, and then the value at each step of the path for as far as it exists. */
function follow(text: string, path: Setting["path"]): [Node, ...Node[]] {
  const trail: [Node, ...Node[]] = [parse(text)];
  for (const step of path) {
    const { type, offset, children = [] } = trail.at(-1) as Node;
    const expected = typeof step === "string" ? "object" : "array";
    if (type !== expected) {
      throw new ContextLedgerError("malformed-input", `Line ${lineOf(text, offset)} should hold an ${expected}`);
    }
    const next =
      typeof step === "string"
        ? children.findLast((property) => property.children?.[0]?.value === step)?.children?.[1]
        : children.find((item) => step.matches(getNodeValue(item)));
    if (next === undefined) break;
    trail.push(next);
  }
  return trail;
}

function add(text: string, { path, value }: Setting): string {
  const trail = follow(text, path);
  const deepest = trail.at(-1) as Node;
  const [step, ...below] = path.slice(trail.length - 1);
  if (step === undefined) {
    return JSON.stringify(getNodeValue(deepest)) === JSON.stringify(value) ? text : replaceValue(text, deepest, value);
  }
  const asItem = ({ beside }: Item, inner: unknown): unknown => (beside ? { ...beside, ...(inner as object) } : inner);
  const nested = below.reduceRight(
    (inner, each) => (typeof each === "string" ? { [each]: inner } : [asItem(each, inner)]),
    value,
  );
  if (typeof step === "string") return appendMember(text, deepest, step, nested);
  return appendMember(text, deepest, undefined, asItem(step, nested));
}

function hasComment(text: string): boolean {
  return stripComments(text) !== text;
}

/** Also takes away the containers that held nothing else, the root included. */
function remove(text: string, { path }: Setting): string {
  const trail = follow(text, path);
  if (trail.length <= path.length) return text;
  for (let depth = path.length; depth > 0; depth--) {
    const [container, node] = trail.slice(depth - 1) as [Node, Node];
    const above = path[depth - 2];
    const ownMembers = 1 + Object.keys((typeof above === "object" && above.beside) || {}).length;
    const extent = depth === 1 ? text : text.slice(container.offset, endOf(container));
    if ((container.children?.length ?? 0) > ownMembers || hasComment(extent)) {
      return removeMember(text, node.parent?.type === "property" ? node.parent : node);
    }
  }
  return "";
}

/** The value at a path, if there is one. */
export function readJson(text: string, path: Setting["path"]): unknown {
  const node = isBlank(text) ? undefined : follow(text, path)[path.length];
  return node && getNodeValue(node);
}

function isBlank(text: string): boolean {
  return stripComments(text).trim() === "";
}

/** Brings JSON, with or without comments, into line with the settings. The empty text stands for no file. */
export function editJson(original: string, settings: readonly Setting[]): string {
  let text = original;
  for (const setting of settings) {
    if (setting.value !== undefined) text = add(isBlank(text) ? `${text.trim()}\n{}\n`.trimStart() : text, setting);
    else if (!isBlank(text)) text = remove(text, setting);
  }
  return text;
}
