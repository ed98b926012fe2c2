import { parseFogRow } from "../../fog/row.ts";
import type { FogSink } from "../../fog-sink.ts";
import { asRecord, asString, parseJson } from "../../transcript/json.ts";
import type { FogRows } from "../options.ts";

// The types spell out the little that is used of Cloudflare's, so that no one else has to install those.

interface SqlStorage {
  exec(query: string, ...bindings: (string | number)[]): { toArray(): Record<string, unknown>[] };
}

interface Namespace {
  getByName(name: string): { fetch(url: string, init?: RequestInit): Promise<Response> };
}

/** Deployed objects hold this table under this name, so neither can change. */
const OBJECT_NAME = "fog-ledger";
const CREATE_TABLE = `CREATE TABLE IF NOT EXISTS fog_rows (
  id INTEGER PRIMARY KEY,
  crossing TEXT NOT NULL UNIQUE,
  line TEXT NOT NULL
)`;

/** A stub's `fetch` goes to its object whatever the URL says. */
const OBJECT_URL = "https://fog-ledger.invalid/";
const PAGE_ROWS = 500;

/** A SQLite Durable Object that keeps one row for each crossing. Export it from your Worker. */
export class FogLedger {
  readonly #sql: SqlStorage;

  constructor(state: { readonly storage: { readonly sql: SqlStorage } }) {
    this.#sql = state.storage.sql;
    this.#sql.exec(CREATE_TABLE);
  }

  async fetch(request: Request): Promise<Response> {
    if (request.method === "GET") return new Response(this.#lines());
    const entry = asRecord(parseJson(await request.text()));
    const [crossing, row] = [asString(entry.crossing), parseFogRow(entry.row)];
    if (!crossing || !row) return new Response(null, { status: 400 });
    this.#sql.exec("INSERT OR IGNORE INTO fog_rows (crossing, line) VALUES (?, ?)", crossing, JSON.stringify(row));
    return new Response(null, { status: 204 });
  }

  #lines(): ReadableStream<Uint8Array> {
    let lastId = 0;
    return new ReadableStream({
      pull: (controller) => {
        const query = "SELECT id, line FROM fog_rows WHERE id > ? ORDER BY id LIMIT ?";
        const rows = this.#sql.exec(query, lastId, PAGE_ROWS).toArray();
        if (rows.length === 0) return controller.close();
        lastId = Number(rows.at(-1)?.id);
        controller.enqueue(new TextEncoder().encode(rows.map(({ line }) => `${line}\n`).join("")));
      },
    });
  }
}

/**
 * The gateway options that keep the fog ledger in a `FogLedger` object. `waitUntil` is the one exported by
 * `cloudflare:workers`: it lets a write finish after the answer has gone.
 */
export function durableFogLedger(
  namespace: Namespace,
  waitUntil: (work: Promise<unknown>) => void,
): { fogSink: FogSink; fogRows: FogRows } {
  async function call(init?: RequestInit): Promise<Response> {
    const response = await namespace.getByName(OBJECT_NAME).fetch(OBJECT_URL, init);
    if (!response.ok) throw new Error(`The fog ledger answered ${response.status}`);
    return response;
  }

  return {
    fogSink(row, crossing) {
      const written = call({ method: "POST", body: JSON.stringify({ crossing, row }) });
      // The caller logs a failure.
      waitUntil(Promise.allSettled([written]));
      return written;
    },
    fogRows: async () => (await call()).body,
  };
}
