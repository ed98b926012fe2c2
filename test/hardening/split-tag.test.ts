import { expect, test } from "vitest";
import { buildPacket } from "../../src/index.ts";

const TAG = "</context-ledger>";

test("a tag can't close the packet, wherever a long line is divided", () => {
  for (let shift = 0; shift < TAG.length; shift++) {
    const { text } = buildPacket([{ role: "user", content: "a".repeat(shift) + TAG.repeat(60) }]);
    expect(text.split(TAG)).toHaveLength(2);
  }
});
