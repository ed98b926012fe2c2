import { type Command, Option } from "commander";
import * as z from "zod/mini";
import { parseWith } from "../options.ts";
import { parseJson } from "../transcript/json.ts";

type Field = z.core.JSONSchema.JSONSchema;

function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function takesNumber({ type, anyOf = [] }: Field): boolean {
  return type === "integer" || type === "number" || anyOf.some(takesNumber);
}

/** A value that doesn't convert stays a string, so that the schema can say what it expected. */
function convert(text: string, field: Field): unknown {
  if (takesNumber(field)) return /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
  return field.type === "object" ? (parseJson(text) ?? text) : text;
}

function placeholder(field: Field): string {
  if (takesNumber(field)) return "number";
  return field.type === "object" ? "json" : "value";
}

function optionsFor(key: string, field: Field): Option[] {
  const flag = kebabCase(key);
  const description = field.enum ? `${field.description}: ${field.enum.join(", ")}` : field.description;
  if (field.type === "boolean") {
    return [new Option(`--${flag}`, description), new Option(`--no-${flag}`, `The opposite of --${flag}`)];
  }
  if (field.type !== "array") {
    return [new Option(`--${flag} <${placeholder(field)}>`, description).argParser((text) => convert(text, field))];
  }
  const singular = flag.endsWith("s") ? `--${flag.slice(0, -1)}, ` : "";
  const collect = (text: string, earlier: unknown[] = []): unknown[] => [
    ...earlier,
    convert(text, field.items as Field),
  ];
  return [new Option(`${singular}--${flag} <value>`, `${description} (repeatable)`).argParser(collect)];
}

/** Gives a command one flag for each key of a schema, or for the listed keys: `--log-path`, and `--logPath` too. */
export function addFlags(
  command: Command,
  schema: z.ZodMiniObject,
  keys: readonly string[] = Object.keys(schema.shape),
): Command {
  const { properties = {} } = z.toJSONSchema(schema, { unrepresentable: "any" });
  for (const key of keys) {
    for (const option of optionsFor(key, properties[key] as Field)) {
      command.addOption(option);
      if (key === kebabCase(key)) continue;
      const alias = new Option(`--${option.negate ? "no-" : ""}${key}${option.required ? " <value>" : ""}`).hideHelp();
      command.addOption(option.parseArg ? alias.argParser(option.parseArg) : alias);
    }
  }
  return command;
}

/** The flags that were given for a schema's keys, checked by it. */
export function readFlags<Schema extends z.ZodMiniObject>(command: Command, schema: Schema): z.infer<Schema> {
  const given = Object.entries(command.opts()).filter(([key]) => Object.hasOwn(schema.shape, key));
  return parseWith(schema, Object.fromEntries(given));
}
