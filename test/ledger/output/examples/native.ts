import { failing, passing } from "./example.ts";

export default [
  failing(
    "gcc and make",
    `
  cart.c:2:5: warning: unused variable 'fee' [-Wunused-variable]
F cart.c:7:19: error: 'rate' undeclared (first use in this function)
F main.c:(.text+0x9): undefined reference to \`total'
S make: *** [Makefile:4: cart] Error 1`,
  ),
  failing(
    "make and cmake",
    `
F make: *** No rule to make target 'tset'.  Stop.
F CMake Error at CMakeLists.txt:4 (find_package):
D   Could not find a package configuration file provided by "Money".`,
  ),
  failing(
    "ctest and googletest",
    `
F 2/3 Test #2: cart .............................***Failed    0.01 sec
D cart_test.cc:9: Failure
D Expected equality of these values:
D     Which is: 3
F [  FAILED  ] Cart.Adds (0 ms)
S [  FAILED  ] 1 test, listed below:
S 67% tests passed, 1 tests failed out of 3`,
  ),
  passing(
    "ctest and googletest",
    `
S [  PASSED  ] 12 tests.
S 100% tests passed, 0 tests failed out of 3`,
  ),
  failing(
    "a sanitizer",
    `
F ==412==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6020000000f4
D     #0 0x55d1 in total /shop/cart.c:12`,
  ),
  failing(
    "swift",
    `
F ✘ Test adds() recorded an issue at CartTests.swift:9:5: Expectation failed: (total → 3) == 4
S ✘ Test run with 4 tests failed after 0.002 seconds with 1 issue.`,
  ),
  passing(
    "xcodebuild",
    `
S \t Executed 12 tests, with 0 failures (0 unexpected) in 0.031 (0.034) seconds
S ** TEST SUCCEEDED **`,
  ),
];
