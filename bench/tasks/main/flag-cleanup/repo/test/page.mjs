import assert from "node:assert";
import test from "node:test";
import { page } from "../page.mjs";

for (const key of ["header", "checkoutSteps", "shippingCents", "thumbnailPx"]) {
  test(`the page has ${key}`, () => assert(key in page(() => true)));
}
