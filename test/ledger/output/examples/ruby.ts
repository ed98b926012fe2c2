import { failing, passing } from "./example.ts";

export default [
  failing(
    "rspec below its coverage floor",
    `
  9 examples, 0 failures
S Line coverage (71.40%) is below the expected minimum coverage (80.00%).`,
  ),
  failing(
    "rspec",
    `
D   1) Cart adds its items
F      Failure/Error: expect(cart.total).to eq(4)
D        expected: 4
D             got: 3
S 5 examples, 1 failure`,
  ),
  failing(
    "minitest",
    `
    1) Failure:
F CartTest#test_adds [test/cart_test.rb:7]:
D Expected: 4
D   Actual: 3
S 5 runs, 9 assertions, 1 failures, 0 errors, 0 skips`,
  ),
  failing(
    "rubocop",
    `
F lib/cart.rb:3:5: C: [Correctable] Style/StringLiterals: Prefer single-quoted strings.
S 4 files inspected, 1 offense detected, 1 offense autocorrectable`,
  ),
  passing(
    "rubocop -a and rspec",
    `
  lib/cart.rb:3:5: C: [Corrected] Style/StringLiterals: Prefer single-quoted strings.
S 4 files inspected, 1 offense detected, 1 offense corrected
S 5 examples, 0 failures, 1 pending`,
  ),
  failing(
    "ruby",
    `
F cart.rb:3:in 'Cart#total': undefined method 'price' for nil (NoMethodError)`,
  ),
];
