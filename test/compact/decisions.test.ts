import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { requestFormats } from "../../src/transcript/requests/detect.ts";

// The types are read from the installed SDKs' declarations, so a new one fails here until a format decides on it.

function declarations(...paths: string[]): string {
  return paths.map((path) => readFileSync(`node_modules/${path}`, "utf8").replace(/\/\*\*.*?\*\//gs, "")).join("\n");
}

function inFolder(folder: string): string[] {
  return readdirSync(`node_modules/${folder}`).flatMap((file) => (file.endsWith(".d.ts") ? `${folder}/${file}` : []));
}

/** The declaration of a type, an interface or a class, which may stand in a namespace. */
function bodyOf(source: string, path: string): string {
  const [name, space] = path.split(".").reverse();
  const from = space ? source.search(new RegExp(`^export declare namespace ${space} `, "m")) : 0;
  const [indent, exported] = space ? ["    ", ""] : ["", "(?:export )?(?:declare )?"];
  const pattern = `^${indent}${exported}(?:(?:interface|class) ${name} .*?^${indent}}|type ${name} = (?:[^{;]*;|.*?^}>?;))`;
  const [body] = new RegExp(pattern, "ms").exec(source.slice(from)) ?? [];
  if (!body) throw new Error(`The SDK no longer declares ${path}`);
  return body;
}

function membersOf(source: string, union: string): string[] {
  return (
    bodyOf(source, union)
      .split(" = ")[1]
      ?.match(/\b[A-Z][\w.]+/g) ?? []
  ).filter((name) => name !== "Array");
}

const tagOf = (body: string) => /\btype\??: ['"]([\w-]+)/.exec(body)?.[1] ?? `no tag in ${body.slice(0, 60)}`;
const tagsOf = (source: string, ...unions: string[]) =>
  unions
    .flatMap((union) => membersOf(source, union))
    .map((member) => {
      const body = bodyOf(source, member);
      const base = / extends (\w+)/.exec(body)?.[1];
      return tagOf(base ? body + bodyOf(source, base) : body);
    });
const keysOf = (body: string) => Array.from(body.matchAll(/^ {2,4}(\w+)\??:/gm), ([, key]) => key as string);

const SDK_TYPES = {
  anthropic() {
    const beta = declarations("@anthropic-ai/sdk/resources/beta/messages/messages.d.ts");
    const stable = declarations("@anthropic-ai/sdk/resources/messages/messages.d.ts");
    const inResults = /content\?: .*/.exec(bodyOf(beta, "BetaToolResultBlockParam"))?.[0].match(/Beta\w+/g) ?? [];
    return [
      ...tagsOf(beta, "BetaContentBlockParam", "BetaContentBlock"),
      ...tagsOf(stable, "ContentBlockParam"),
      ...inResults.map((name) => tagOf(bodyOf(beta, name))),
    ];
  },
  "openai-chat": () =>
    tagsOf(declarations("openai/resources/chat/completions/completions.d.ts"), "ChatCompletionContentPart"),
  "openai-responses": () =>
    tagsOf(
      declarations("openai/resources/responses/responses.d.ts"),
      ...["ResponseInputItem", "ResponseOutputItem", "ResponseInputContent"],
    ),
  "ai-sdk"() {
    const source = declarations("@ai-sdk/provider-utils/dist/index.d.ts");
    const inResults = bodyOf(source, "ToolResultOutput").matchAll(/^ {8}type: '([\w-]+)/gm);
    return [
      ...tagsOf(source, "UserContent", "AssistantContent", "ToolContent"),
      ...Array.from(inResults, ([, tag]) => tag),
    ];
  },
  gemini() {
    // These describe the part that they stand on, and stay or go with it.
    const qualifiers =
      /^(?:thought|thoughtSignature|media(?:Resolution|Processing)|(?:video|part|speech|document|spreadsheet|audio|image)Metadata)$/;
    return keysOf(bodyOf(declarations("@google/genai/dist/genai.d.ts"), "Part")).filter((key) => !qualifiers.test(key));
  },
  bedrock() {
    const source = declarations(...inFolder("@aws-sdk/client-bedrock-runtime/dist-types/models"));
    return ["ContentBlock", "ToolResultContentBlock", "SystemContentBlock"].flatMap((union) =>
      Array.from(
        bodyOf(source, union).matchAll(/\.(\w)(\w+)Member/g),
        ([, first, rest]) => `${first?.toLowerCase()}${rest}`,
      ),
    );
  },
  ollama: () =>
    keysOf(bodyOf(declarations(...inFolder("ollama/dist")), "Message")).filter(
      (key) => !/^(?:role|tool_name)$/.test(key),
    ),
};

test.each(Object.values(requestFormats))(
  "$name has decided on every type that its SDK declares",
  ({ name, blocks }) => {
    const types = SDK_TYPES[name]();
    expect(types.length).toBeGreaterThan(3);
    expect(types.filter((type) => !Object.hasOwn(blocks, type ?? ""))).toEqual([]);
  },
);
