import { failing } from "./example.ts";

export default [
  failing(
    "exunit",
    `
F   1) test adds its items (CartTest)
D      test/cart_test.exs:5
       Assertion with == failed
D      left:  3
D      right: 4
S 1 doctest, 5 tests, 1 failure`,
  ),
  failing(
    "mix",
    `
F ** (Mix) The task "tset" could not be found. Did you mean "test"?`,
  ),
];
