import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import * as z from "zod/mini";
import { fromFetchHandler } from "../../http/web.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";
import { option, optionsSchema } from "../../options.ts";
import type { PlainOptions } from "../../preview/settings.ts";
import { addOptionFlags, readConfig, resolveOptions } from "../config.ts";
import { addFlags, readFlags } from "../flags.ts";
import { note, print } from "../terminal.ts";

/** The page keeps no fog ledger. */
const PAGE_OPTIONS = (Object.keys(optionsSchema.shape) as (keyof PlainOptions)[]).filter(
  (key) => !key.startsWith("fog"),
);

const previewFlags = z.object({
  port: option(z.int().check(z.gte(0), z.lte(65_535)), "The port to listen on (default: any that is free)"),
});

async function optionsForPage(command: Command): Promise<PlainOptions> {
  const options = await resolveOptions(command);
  const { getPolicy } = await import("../../rank/policies.ts");
  getPolicy(options.policy);
  const tokenizer =
    options.tokenizer && (command.opts().tokenizer ?? (await readConfig(command.opts().config)).tokenizer);
  return { ...Object.fromEntries(PAGE_OPTIONS.map((key) => [key, options[key]])), tokenizer };
}

/** The bytes as they are. They are read as a conversation too, so that a bad file fails here and not in the browser. */
async function readConversation(file: string, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const { readBytes } = await import("../../input/read.ts");
  try {
    const bytes = await buffer(file === "-" ? process.stdin : createReadStream(file)).catch((error: unknown) => {
      throw unreadableFile(error);
    });
    await readBytes(bytes);
    return new Uint8Array(bytes);
  } catch (error) {
    throw placed(error, name);
  }
}

async function preview(file: string | undefined, _flags: unknown, command: Command): Promise<void> {
  const { port = 0 } = readFlags(command, previewFlags);
  const options = await optionsForPage(command);
  const fileName = file === "-" ? "standard input" : file;
  const conversation = file === undefined ? undefined : await readConversation(file, fileName ?? file);
  const [{ createPreviewServer }, { listen }] = await Promise.all([
    import("../../preview/server.ts"),
    import("../../node/listen.ts"),
  ]);
  const server = await createPreviewServer({ fileName, options }, conversation);
  const { url } = await listen(fromFetchHandler(server.fetch), "127.0.0.1", port);
  note("Open this address in a browser. Ctrl-C stops the preview.");
  print(url + server.path);
}

export function addPreviewCommand(program: Command): void {
  const command = program
    .command("preview")
    .description("See in the browser what a compaction keeps, what it drops and why")
    .argument("[file]", "A log or a request to open, gzipped or not; - is standard input");
  addOptionFlags(addFlags(command, previewFlags), PAGE_OPTIONS).action(preview);
}
