/** The contenders, as the tables name them. */
export const Name = {
  json: "`JSON.parse` + `JSON.stringify`",
  wasm: "WASM engine",
  js: "JS engine",
  objects: "`compact` on objects, WASM",
  seen: "WASM, the request before it cached",
  unseen: "WASM, nothing cached",
  unseenJs: "JS, nothing cached",
  gpt: "gpt-tokenizer",
  tiktoken: "js-tiktoken",
  trim: "LangChain `trimMessages`, gpt-tokenizer",
  trimRoughly: "LangChain `trimMessages`, characters ÷ 4",
  prune: "AI SDK `pruneMessages`",
} as const;

export const BUDGET = 40_000;
