import { failing, passing } from "./example.ts";

export default [
  failing(
    "maven tests",
    `
  [ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.05 s <<< FAILURE! -- in shop.CartTest
F [ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!
D org.opentest4j.AssertionFailedError: expected: <4> but was: <3>
  \tat org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:531)
D \tat shop.CartTest.adds(CartTest.java:12)
  [ERROR] Failures:
M [ERROR]   CartTest.adds:12 expected: <4>
F [ERROR]   TaxTest.rounds:30 » NullPointer
S [ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0
S [INFO] BUILD FAILURE
  [ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.2.5:test`,
  ),
  failing(
    "maven compilation",
    `
F [ERROR] /shop/src/Cart.java:[7,16] cannot find symbol
D   symbol:   variable rate
S [INFO] BUILD FAILURE
  [ERROR] /shop/src/Cart.java:[7,16] cannot find symbol`,
  ),
  failing(
    "maven dependencies",
    `
F [ERROR] Failed to execute goal on project shop: Could not resolve dependencies`,
  ),
  passing(
    "maven",
    `
  [ERROR] payment gateway refused the card
S [INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 1
S [INFO] BUILD SUCCESS`,
  ),
  passing(
    "one maven class",
    `
S [INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.2 s -- in shop.CartTest`,
  ),
  failing(
    "gradle tests",
    `
F CartTest > adds() FAILED
D     org.opentest4j.AssertionFailedError at CartTest.kt:12
S 3 tests completed, 1 failed
  > Task :test FAILED
S BUILD FAILED in 4s`,
  ),
  failing(
    "a gradle task",
    `
S > Task :compileJava FAILED
F FAILURE: Build failed with an exception.
  * What went wrong:
D Execution failed for task ':compileJava'.
D > Could not resolve all files for configuration ':compileClasspath'.`,
  ),
  failing(
    "javac and kotlinc",
    `
F Cart.java:1: error: cannot find symbol
D   symbol:   variable rate
F e: file:///shop/Cart.kt:7:5 Unresolved reference 'rate'.`,
  ),
  failing(
    "sbt tests",
    `
F [info] - should add *** FAILED ***
D [info]   3 did not equal 4 (CartSpec.scala:9)
S [info] Tests: succeeded 4, failed 1, canceled 0, ignored 0, pending 0`,
  ),
  failing(
    "sbt compilation",
    `
F [error] /shop/Cart.scala:7:5: not found: value rate
S [error] Total time: 3 s, completed 2 Mar 2026`,
  ),
  passing(
    "sbt",
    `
S [success] Total time: 3 s, completed 2 Mar 2026`,
  ),
  failing(
    "java",
    `
F Exception in thread "main" java.lang.NullPointerException
D \tat shop.Cart.total(Cart.java:9)`,
  ),
];
