const RECIPE = Symbol("recipe");

/** An object's fields, where a function stands for the value that it gives. */
type Recipe<Fields> = { readonly [Name in keyof Fields]: Fields[Name] | (() => Fields[Name]) };

const getters = new Map<string, PropertyDescriptor>();

function getterOf(name: string): PropertyDescriptor {
  const known = getters.get(name);
  if (known) return known;
  const getter = {
    get(this: { [RECIPE]: Record<string, () => unknown> }): unknown {
      return this[RECIPE][name]?.();
    },
    enumerable: true,
    configurable: true,
  };
  getters.set(name, getter);
  return getter;
}

/**
 * A plain object whose costly fields are worked out when they are read. V8 puts the getters of a literal into its old
 * generation, where they would keep a whole compaction alive until the next full collection. These are shared.
 */
export function withLazyFields<Fields extends object>(recipe: Recipe<Fields>): Fields {
  const object: Record<string, unknown> = Object.defineProperty({}, RECIPE, { value: recipe, configurable: true });
  for (const [name, field] of Object.entries(recipe)) {
    if (typeof field === "function") Object.defineProperty(object, name, getterOf(name));
    else object[name] = field;
  }
  return object as Fields;
}
