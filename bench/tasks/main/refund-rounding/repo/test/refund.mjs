import assert from "node:assert";
import test from "node:test";
import { refund } from "../src/refund.mjs";

for (const used of [1, 10, 29, 30]) {
  test(`cancelled on day ${used}`, () => assert.equal(refund(3000, used, 30), 3000 - used * 100));
}
