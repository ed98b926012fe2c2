import assert from "node:assert";
import test from "node:test";
import { delayMs, shouldRetry } from "../src/retry.mjs";

test("retries a server error", () => assert(shouldRetry({ status: 500, headers: {} })));
test("leaves a bad request", () => assert(!shouldRetry({ status: 400, headers: {} })));
test("starts at a second", () => assert.equal(delayMs(0, { status: 500, headers: {} }), 1000));
