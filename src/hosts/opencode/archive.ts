import { asArray, asRecord } from "../../transcript/json.ts";

export interface Storage {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
  remove(key: string): Promise<void>;
  scan(options: { prefix: string; limit: number }): Promise<{ entries: readonly { key: string }[] }>;
}

function isCompaction(message: unknown, status: string): message is { id: string } {
  return asRecord(message).type === "compaction" && asRecord(message).status === status;
}

/**
 * OpenCode 2 shows a plugin only the messages since the last compaction. So each compaction files the messages that
 * it replaces under its own id, and those ids lead back to the start. What the user has undone is never reached.
 */
export class Archive {
  readonly #storage: Storage;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  async file(sessionID: string, visible: readonly unknown[]): Promise<void> {
    const running = visible.findLast((message) => isCompaction(message, "running"));
    if (running) await this.#storage.set(`${sessionID}/${running.id}`, JSON.parse(JSON.stringify(visible)));
  }

  /** Where nothing was filed, as before the plugin was installed, the history starts with that compaction's summary. */
  async wholeHistory(sessionID: string, visible: readonly unknown[]): Promise<unknown[]> {
    const stretches = [visible];
    for (let [first] = visible; isCompaction(first, "completed"); [first] = stretches[0] ?? []) {
      stretches.unshift(asArray(await this.#storage.get(`${sessionID}/${first.id}`)));
    }
    return stretches.flat();
  }

  async forget(sessionID: string): Promise<void> {
    for (;;) {
      const [entry] = (await this.#storage.scan({ prefix: `${sessionID}/`, limit: 1 })).entries;
      if (entry === undefined) return;
      await this.#storage.remove(entry.key);
    }
  }
}
