import { claudeCode } from "./claude-code.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { geminiCli } from "./gemini-cli.ts";
import type { Harness } from "./harness.ts";
import { openCode } from "./opencode.ts";
import { others } from "./others.ts";
import { pi } from "./pi.ts";

/** A request doesn't say which harness sent it, so all of them are tried, in this order. */
export const HARNESSES: readonly Harness[] = [claudeCode, codex, pi, openCode, geminiCli, cline, others];
