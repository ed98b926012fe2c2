import { failing, passing } from "./example.ts";

export default [
  failing(
    "go test",
    `
F --- FAIL: TestTotal (0.00s)
D     cart_test.go:14: Total() = 3, want 4
  FAIL
S FAIL\texample.com/shop/cart\t0.012s
  ok  \texample.com/shop/tax\t0.004s`,
  ),
  failing(
    "go test -v",
    `
  === RUN   TestTotal
D     cart_test.go:14: Total() = 3, want 4
F --- FAIL: TestTotal (0.00s)
  === RUN   TestEmpty
      cart_test.go:30: starting with no items
  --- PASS: TestEmpty (0.00s)
S FAIL`,
  ),
  failing(
    "a panic",
    `
F panic: runtime error: index out of range [3] with length 3
  goroutine 7 [running]:
  \t/usr/local/go/src/runtime/panic.go:770 +0x132
D \t/home/dev/shop/cart.go:21 +0x1d`,
  ),
  failing(
    "go test, with the title cut out by the harness",
    `
  ... [813 characters truncated] ...
F     cart_test.go:60: Total = 81, want 90
  FAIL
S FAIL\texample.com/shop/cart\t3.238s`,
  ),
  failing(
    "a data race",
    `
F WARNING: DATA RACE
  Write at 0x00c000014088 by goroutine 8:
D       /home/dev/shop/cart.go:33 +0x44`,
  ),
  failing(
    "go build",
    `
  # example.com/shop/cart
F cart/cart.go:9:2: undefined: price
F \timports example.com/shop/cart from tax.go: import cycle not allowed`,
  ),
  failing(
    "go modules",
    `
  go: downloading example.com/money v1.2.0
F go: updates to go.mod needed; to update it:`,
  ),
  failing(
    "golangci-lint",
    `
F cart/cart.go:12:9: Error return value is not checked (errcheck)
F cart/tax.go:40: 40-61 lines are duplicate of cart/fee.go:8-29 (dupl)
S 2 issues:`,
  ),
  passing(
    "lint, then tests",
    `
S 0 issues.
S ok  \texample.com/shop/cart\t0.212s
  ok  \texample.com/shop/errors\t(cached)
  ?   \texample.com/shop/cmd\t[no test files]`,
  ),
  passing(
    "only cached packages",
    `
S ok  \texample.com/shop/tax\t(cached)`,
  ),
  passing(
    "the end of go test -v",
    `
S PASS`,
  ),
];
