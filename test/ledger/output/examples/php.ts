import { failing, passing } from "./example.ts";

export default [
  failing(
    "phpunit",
    `
F 1) Shop\\CartTest::testAdds
D Failed asserting that 3 matches expected 4.
D /shop/tests/CartTest.php:12
S Tests: 5, Assertions: 9, Failures: 1.`,
  ),
  passing(
    "phpunit and phpstan",
    `
S OK (5 tests, 9 assertions)
S  [OK] No errors`,
  ),
  failing(
    "php",
    `
F PHP Fatal error:  Uncaught Error: Class "Cart" not found in /shop/index.php:3`,
  ),
];
