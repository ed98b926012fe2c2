import { compileKernel } from "#kernel";

/** Nothing where the runtime lacks WebAssembly or SIMD, or forbids compiling it. */
export function loadKernel(): WebAssembly.Module | undefined {
  try {
    return compileKernel();
  } catch {
    return undefined;
  }
}
