import { randomBytes } from "node:crypto";
import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { readUpTo } from "../../src/gateway/body.ts";
import { xxh64 } from "../../src/gateway/checksums.ts";
import { decompress } from "../../src/gateway/decompress.ts";
import { MemoryPool } from "../../src/gateway/memory.ts";
import { writeMark } from "../../src/gateway/recall/mark.ts";
import { longRequest, PATHS, paddedRequest, shortRequest } from "./support/bodies.ts";
import { stubbedGateway } from "./support/stub.ts";

/** One zstd frame, whose window is 2 ** `exponent` bytes. A block is stored as it is, or is a length of spaces. */
function zstd(exponent: number, blocks: (Buffer | number)[]) {
  const parts = blocks.flatMap((block, at) => {
    const isRun = typeof block === "number";
    const header = Buffer.alloc(3);
    header.writeUIntLE(
      ((isRun ? block : block.length) << 3) | (isRun ? 2 : 0) | Number(at === blocks.length - 1),
      0,
      3,
    );
    return [header, isRun ? Buffer.from(" ") : block];
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (exponent - 10) << 3]), ...parts]);
}

describe("zstd", () => {
  /** From `zstd -3`. */
  const PACKED = Buffer.from(
    "28b52ffd04580d020084037b226d65737361676573223a5b7b22726f6c65223a2275736572222c22636f6e74656e74223a2268656c6c6f2074686572652e20227d5d7d0100840fea8402c103dc84",
    "hex",
  );

  it("reads what the reference encoder wrote, in one frame or several", async () => {
    const text = JSON.stringify({ messages: [{ role: "user", content: "hello there. ".repeat(40) }] });
    const plain = await decompress(Buffer.concat([PACKED, PACKED]), "zstd", 2000);
    expect(String(Buffer.from(plain))).toBe(text + text);
  });

  it.each([
    [0, 0x51d8e999],
    [1, 0xe858bbb7],
    [3, 0xee6332bb],
    [4, 0x4b3bb23d],
    [7, 0xd675d2c0],
    [8, 0x71ce94dd],
    [13, 0x55b4829b],
    [31, 0x306b5d8f],
    [32, 0xbc5d6e25],
    [45, 0x0066066b],
    [64, 0x0411632e],
    [1000, 0xc82eb373],
    [100_003, 0x166fe52b],
  ])("gives %d bytes the reference encoder's checksum", (length, checksum) => {
    const bytes = Uint8Array.from({ length: length + 1 }, (_none, at) => (at - 1) * 131 + 7);
    expect(xxh64(bytes.subarray(1)) >>> 0).toBe(checksum);
  });

  it("is malformed with a letter changed in any frame", async () => {
    const changed = Buffer.from(PACKED);
    changed.write("j", changed.indexOf("hello"));
    for (const frames of [[changed], [changed, PACKED], [PACKED, changed]])
      expect(await decompress(Buffer.concat(frames), "zstd", 2000)).toBe("malformed-encoding");
  });

  it("passes over frames of metadata, wherever they stand", async () => {
    const metadata = (kind) => Buffer.from([0x50 + kind, 0x2a, 0x4d, 0x18, 4, 0, 0, 0, 1, 2, 3, 4]);
    const body = Buffer.concat([metadata(0), PACKED, metadata(15)]);
    expect(await decompress(body, "zstd", 2000)).toEqual(await decompress(PACKED, "zstd", 2000));
    expect(await decompress(body.subarray(0, -1), "zstd", 2000)).toBe("malformed-encoding");
  });

  it("reads a large frame of full blocks that states its size", async () => {
    const blocks = Array(5).fill(Buffer.alloc(2 ** 17, "a"));
    const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0x0a, 0]);
    const frame = Buffer.concat([header, zstd(17, blocks).subarray(6)]);
    expect(Buffer.concat(blocks).equals(await decompress(frame, "zstd", 1_000_000))).toBe(true);
  });

  it("is compacted like any other body", async () => {
    const { call, post, sent } = stubbedGateway();
    const body = zstd(21, [Buffer.from(JSON.stringify(longRequest()))]);
    await call(PATHS.anthropic, { method: "POST", headers: { "content-encoding": "zstd" }, body });
    await post(longRequest());
    expect([sent[0]?.text, sent[0]?.headers["content-encoding"]]).toEqual([sent[1]?.text, undefined]);
    expect(sent[0]?.text).toContain("<context-ledger");
  });

  it.each([
    ["too-large", "that unpacks past the limit", zstd(17, Array(8000).fill(2 ** 17))],
    ["unsupported-encoding", "with a window of a gigabyte", zstd(30, [1])],
    ["unsupported-encoding", "of countless tiny blocks", zstd(23, Array(100_000).fill(1))],
    ["unsupported-encoding", "among countless others", Buffer.concat(Array(20_000).fill(zstd(10, [1])))],
    ["malformed-encoding", "without its checksum", PACKED.subarray(0, -4)],
    ["malformed-encoding", "that is cut short", PACKED.subarray(0, 40)],
    ["malformed-encoding", "that is none", Buffer.from("{}")],
  ])("gives %s for a frame %s", async (failure, _kind, bytes) => {
    expect(await decompress(bytes, "zstd", 1_000_000)).toBe(failure);
  });
});

describe.each([
  ["gzip", (text) => gzipSync(text, { level: 0 })],
  ["gzip", (text) => Buffer.concat([text.slice(0, 20), text.slice(20)].map((half) => gzipSync(half, { level: 0 })))],
  ["deflate", (text) => deflateSync(text, { level: 0 })],
])("%s (%#)", (encoding, pack) => {
  const text = `Keep 90 days. ${"Then stop. ".repeat(1000)}`;

  it("is read where its checksum holds", async () => {
    expect(String(Buffer.from(await decompress(pack(text), encoding, 20_000)))).toBe(text);
  });

  it("is malformed with a byte changed, or without its checksum", async () => {
    const changed = pack(text);
    changed.write("1", changed.indexOf("90"));
    for (const bytes of [changed, pack(text).subarray(0, -4)])
      expect(await decompress(bytes, encoding, 20_000)).toBe("malformed-encoding");
  });
});

describe("memory", () => {
  const request = paddedRequest("anthropic", 60_000);

  /** Upstream answers only when told to. */
  function heldGateway(maxMemoryBytes = 200_000) {
    const waiting: (() => void)[] = [];
    const fetch = () => new Promise<Response>((resolve) => waiting.push(() => resolve(Response.json({}))));
    return { waiting, ...stubbedGateway({ maxMemoryBytes, fetch }) };
  }

  it("makes a request wait until there is room for it", async () => {
    const { post, waiting } = heldGateway();
    const answers = [post(request), post(request)];
    for (const _request of answers) {
      await vi.waitFor(() => expect(waiting).toHaveLength(1));
      await new Promise((resolve) => setTimeout(resolve, 100));
      expect(waiting).toHaveLength(1);
      waiting.pop()?.();
    }
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 200]);
  });

  it("gives a packed request room by what it unpacks to", async () => {
    const { call, waiting } = heldGateway();
    const body = gzipSync(JSON.stringify({ ...request, padding: " ".repeat(90_000) }));
    const post = () => call(PATHS.anthropic, { method: "POST", headers: { "content-encoding": "gzip" }, body });
    const answers = [post(), post(), post()];
    for (const _request of answers) {
      await vi.waitFor(() => expect(waiting).toHaveLength(1));
      await new Promise((resolve) => setTimeout(resolve, 100));
      expect(waiting).toHaveLength(1);
      waiting.pop()?.();
    }
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  it("serves a packed request that fits in what is free", async () => {
    const { call, post, waiting } = heldGateway(2_000_000);
    void post({ ...shortRequest(), padding: " ".repeat(700_000) });
    const body = gzipSync(JSON.stringify({ ...shortRequest(), padding: randomBytes(60_000).toString("base64") }));
    await vi.waitFor(() => expect(waiting).toHaveLength(1));
    void call(PATHS.anthropic, { method: "POST", headers: { "content-encoding": "gzip" }, body });
    await vi.waitFor(() => expect(waiting).toHaveLength(2));
  });

  it("refuses at once where hundreds wait already", async () => {
    const pool = new MemoryPool(100);
    const first = pool.lease();
    first.hold(100);
    const covers = Array.from({ length: 600 }, () => pool.lease()).map((lease) =>
      lease.cover(0.1).finally(lease.release),
    );
    first.release();
    expect((await Promise.all(covers)).filter(Boolean)).toHaveLength(512);
  });

  it("answers 503 with retry-after where none comes", async () => {
    const { post, waiting } = heldGateway();
    void post(request);
    await vi.waitFor(() => expect(waiting).toHaveLength(1));
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    let response: Response | undefined;
    void post(request).then((answer) => (response = answer));
    while (!response) await vi.advanceTimersByTimeAsync(1000);
    vi.useRealTimers();
    expect([
      response.status,
      response.headers.get("retry-after"),
      response.headers.get("x-context-ledger-reason"),
    ]).toEqual([503, "2", "busy"]);
  });

  it("is given back when a stream is cancelled", async () => {
    const endless = () => new Response(new ReadableStream(), { headers: { "content-type": "text/event-stream" } });
    const { post, call, log } = stubbedGateway({}, endless);
    const held = async () =>
      /^context_ledger_in_flight_bytes (\d+)/m.exec(await (await call("/context-ledger/metrics")).text())?.[1];
    const { body } = await post(request);
    expect(Number(await held())).toBeGreaterThan(60_000);
    await body?.cancel();
    expect([await held(), log.find(({ route }) => route === "anthropic")?.broken]).toEqual(["0", "hung-up"]);
  });

  it("isn't taken again by a round that outlives its request", () => {
    const pool = new MemoryPool(100);
    const lease = pool.lease();
    lease.hold(50);
    lease.release();
    lease.hold(60);
    expect(pool.heldBytes).toBe(0);
  });

  it("lets bodies of unknown length finish in turn, within its bound", async () => {
    const pool = new MemoryPool(1000);
    let peak = 0;
    async function upload() {
      const lease = pool.lease();
      let chunks = 30;
      const read = async () => {
        peak = Math.max(peak, pool.heldBytes);
        return chunks-- > 0 ? new Uint8Array(10) : undefined;
      };
      const bytes = await readUpTo({ headers: new Map(), body: { read } }, 300, lease.cover);
      lease.release();
      return bytes.length;
    }
    expect(await Promise.all(Array.from({ length: 12 }, upload))).toEqual(Array(12).fill(300));
    expect(peak).toBeLessThanOrEqual(1000);
  });

  it("has room for a body of unknown length wherever its real length would fit", async () => {
    const pool = new MemoryPool(1000);
    pool.lease().hold(300);
    expect(await pool.lease().cover(700, true)).toBe(true);
  });

  it("is given back when the client leaves before an upstream that doesn't notice", async () => {
    const leaving = new AbortController();
    const { call, log } = stubbedGateway({}, () => {
      leaving.abort();
      return new Response(new ReadableStream(), { headers: { "content-type": "text/event-stream" } });
    });
    await call(PATHS.anthropic, { method: "POST", body: JSON.stringify(request), signal: leaving.signal });
    expect(await (await call("/context-ledger/metrics")).text()).toContain("context_ledger_in_flight_bytes 0");
    expect(log[0]).toMatchObject({ route: "anthropic", broken: "hung-up" });
  });

  it("is taken from stalled uploads only where theirs would let a waiting request in", async () => {
    const pool = new MemoryPool(1000);
    const [busy, small, other] = [700, 100, 150].map((bytes) => {
      const lease = pool.lease();
      lease.hold(bytes);
      return lease;
    });
    const waiting = pool.lease().cover(300);
    expect([small.isInTheWay(), other.isInTheWay(), small.isInTheWay()]).toEqual([false, true, true]);
    busy.release();
    expect([await waiting, small.isInTheWay()]).toEqual([true, false]);
  });

  it("is taken from unread streams only where theirs would let a waiting request in", async () => {
    const pool = new MemoryPool(1000);
    const [busy, unread, letGo] = [pool.lease(), pool.lease(), vi.fn()];
    busy.hold(800);
    unread.hold(100);
    unread.awaitReader(letGo);
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 6000);
    const tooLarge = pool.lease().cover(400);
    expect(letGo).not.toHaveBeenCalled();
    expect(await pool.lease().cover(200)).toBe(true);
    expect(letGo).toHaveBeenCalledOnce();
    now.mockRestore();
    busy.release();
    await tooLarge;
  });

  it("is left to a stalled upload of known length while another waits for its turn to grow", async () => {
    const pool = new MemoryPool(1000);
    const [within, past, known] = [pool.lease(), pool.lease(), pool.lease()];
    await Promise.all([within.cover(490, true), past.cover(20, true), known.cover(5)]);
    const waiting = pool.lease().cover(20, true);
    expect([known.isInTheWay(), past.isInTheWay()]).toEqual([false, true]);
    past.release();
    expect(await waiting).toBe(true);
  });

  it("is kept for a request that has waited, but not for all of a later one's wait", async () => {
    vi.useFakeTimers();
    const pool = new MemoryPool(1000);
    const [first, second] = [pool.lease(), pool.lease()];
    first.hold(450);
    second.hold(450);
    const admitted = [];
    const ask = (name, bytes) =>
      pool
        .lease()
        .cover(bytes)
        .then((isIn) => isIn && admitted.push(name));
    ask("large", 900);
    await vi.advanceTimersByTimeAsync(2000);
    first.release();
    ask("small", 200);
    await vi.advanceTimersByTimeAsync(1000);
    second.release();
    await vi.advanceTimersByTimeAsync(100);
    expect(admitted).toEqual(["large"]);

    await vi.advanceTimersByTimeAsync(1000);
    ask("later", 50);
    ask("slight", 10);
    await vi.advanceTimersByTimeAsync(100);
    expect(admitted).toEqual(["large", "slight"]);
    await vi.advanceTimersByTimeAsync(5000);
    vi.useRealTimers();
    expect(admitted).toEqual(["large", "slight", "later"]);
  });

  it("always has room for a request that is alone", async () => {
    expect(await new MemoryPool(10).lease().cover(1000)).toBe(true);
  });
});

describe("near the limit on bodies, a client of Responses", () => {
  const answer = () =>
    Response.json({ output: [], usage: { input_tokens: 2000, output_tokens: 5, total_tokens: 2005 } });
  const usageAt = async (bytes: number, headers = {}) => {
    const { post } = stubbedGateway({ maxBodyBytes: 100_000 }, answer);
    return (await (await post(paddedRequest("openai-responses", bytes), PATHS["openai-responses"], headers)).json())
      .usage.input_tokens;
  };

  it("is told the size of what it holds, so that it compacts in time", async () => {
    expect(await usageAt(50_000)).toBe(2000);
    expect(await usageAt(90_000)).toBeGreaterThan(20_000);
    expect(await usageAt(90_000, { originator: "codex_exec" })).toBe(2_000_000);
  });

  it("gets the overflow as an event, if it takes only a stream", async () => {
    const { post } = stubbedGateway({ maxBodyBytes: 100_000 });
    const response = await post(paddedRequest("openai-responses", 110_000), PATHS["openai-responses"], {
      accept: "text/event-stream",
    });
    expect(await response.text()).toMatch(/^event: response.failed\n.*context_length_exceeded/);
  });
});

describe("a request whose calls are too many to read", () => {
  const input = { command: "make; ".repeat(250) };
  const steps = Array.from({ length: 1400 }, (_, at) => [
    { role: "assistant", content: [{ type: "tool_use", id: `toolu_${at}`, name: "Bash", input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: `toolu_${at}`, content: "Built." }] },
  ]);
  const request = {
    model: "claude-test",
    max_tokens: 100,
    messages: [{ role: "user", content: "Go." }, ...steps.flat()],
  };

  it("goes upstream as it is", async () => {
    const { post, sent, log } = stubbedGateway();
    await (await post(request)).text();
    expect(sent[0]?.text).toBe(JSON.stringify(request));
    expect(log[0]).toMatchObject({ status: "failed", reason: "limit-exceeded" });
  });

  it("isn't read for a recall either", async () => {
    const call = { id: "toolu_r", input: { query: "Built" }, piecesAfter: 0, callsBefore: 0 };
    const mark = { type: "redacted_thinking", data: writeMark({ nonce: "n", round: 1, calls: [call] }) };
    const answered = [
      { role: "assistant", content: [mark, { type: "text", text: "Done." }] },
      { role: "user", content: "Thanks." },
    ];
    const { post, sent } = stubbedGateway({ budget: 5_000_000, trigger: 9_000_000, window: 10_000_000 });
    await post({ ...request, messages: [...request.messages, ...answered] });
    expect(sent[0]?.text.slice(-500)).toContain("The history can't be recalled.");
  });
});
