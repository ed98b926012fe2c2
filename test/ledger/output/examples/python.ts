import { failing, passing } from "./example.ts";

export default [
  failing(
    "pytest below its coverage floor",
    `
S ERROR: Coverage failure: total of 71 is less than fail-under=80
S FAIL Required test coverage of 80% not reached. Total coverage: 71.40%
  12 passed in 0.31s`,
  ),
  failing(
    "pytest",
    `
M test_cart.py::TestCart::test_sum FAILED                                  [ 50%]
M ______________________________ TestCart.test_sum _______________________________
  >       assert total([1, 2]) == 4
D E       assert 3 == 4
D test_cart.py:4: AssertionError
F FAILED test_cart.py::TestCart::test_sum - assert 3 == 4
F ERROR test_tax.py - ModuleNotFoundError: No module named 'rates'
S ==================== 1 failed, 1 passed, 1 error in 0.07s ====================`,
  ),
  passing(
    "pytest with a logged traceback",
    `
  Traceback (most recent call last):
    File "cart.py", line 3, in load
  ValueError: bad row
S 12 passed, 1 xfailed, 2 warnings in 0.31s`,
  ),
  failing(
    "pytest without tests",
    `
S ============ no tests ran in 0.01s ============
S ============ 20 deselected in 0.58s ============`,
  ),
  failing(
    "unittest",
    `
F FAIL: test_sum (test_cart.TestCart.test_sum)
  Traceback (most recent call last):
D   File "/shop/test_cart.py", line 4, in test_sum
D AssertionError: 2 != 3
  Ran 1 test in 0.001s
S FAILED (failures=1)`,
  ),
  passing(
    "unittest",
    `
  Ran 9 tests in 0.101s
S OK (expected failures=1)`,
  ),
  failing(
    "a traceback",
    `
  Traceback (most recent call last):
    File "/shop/main.py", line 9, in <module>
D   File "/shop/cart.py", line 3, in load
      return row["price"]
F KeyError: 'price'`,
  ),
  failing(
    "mypy and pyright",
    `
F cart.py:2: error: Incompatible return value type (got "int", expected "str")  [return-value]
S Found 1 error in 1 file (checked 1 source file)
F   /shop/tax.py:8:12 - error: "rate" is not defined (reportUndefinedVariable)
S 1 error, 0 warnings, 0 informations`,
  ),
  failing(
    "ruff and flake8",
    `
F F401 [*] \`os\` imported but unused
D  --> cart.py:1:8
F tax.py:3:80: E501 line too long (91 > 79 characters)
F Would reformat: cart.py
S 1 file would be reformatted`,
  ),
  passing(
    "ruff and mypy",
    `
S All checks passed!
S 14 files already formatted
S Success: no issues found in 14 source files`,
  ),
  passing(
    "ruff --fix",
    `
S Found 2 errors (2 fixed, 0 remaining).`,
  ),
  failing(
    "pre-commit",
    `
  ruff.....................................................................Passed
F fix end of files.........................................................Failed
D - files were modified by this hook`,
  ),
  passing(
    "pre-commit",
    `
S ruff.....................................................................Passed`,
  ),
];
