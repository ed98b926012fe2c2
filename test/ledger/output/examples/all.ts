import dotnet from "./dotnet.ts";
import elixir from "./elixir.ts";
import general from "./general.ts";
import git from "./git.ts";
import go from "./go.ts";
import javascript from "./javascript.ts";
import jvm from "./jvm.ts";
import native from "./native.ts";
import php from "./php.ts";
import python from "./python.ts";
import ruby from "./ruby.ts";
import rust from "./rust.ts";

export const EXAMPLES = [go, rust, python, javascript, jvm, dotnet, ruby, php, elixir, native, git, general].flat();
