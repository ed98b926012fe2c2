import { readFile } from "node:fs/promises";
import { ContextLedgerError } from "../../errors.ts";
import { decodeText } from "../../input/decode.ts";
import { parseConfigText } from "../../node/config-file.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";
import { asRecord, type JsonRecord } from "../../transcript/json.ts";

/** An agent's settings, or none where the file isn't there. A parser's own message would quote the file. */
export async function readSettings(
  path: string,
  parse: (text: string) => unknown = parseConfigText,
): Promise<JsonRecord> {
  try {
    return asRecord(await parse(decodeText(await readFile(path))));
  } catch (error) {
    const { code, line } = Object(error);
    if (code === "ENOENT" || code === "ENOTDIR") return {};
    if (error instanceof ContextLedgerError) throw placed(error, path);
    throw placed(
      line ? new ContextLedgerError("malformed-input", `Line ${line} is not valid TOML`) : unreadableFile(error),
      path,
    );
  }
}
