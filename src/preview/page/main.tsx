import { render } from "preact";
import { App } from "./components/app.tsx";
import { listenForInput, openLaunch } from "./state/open.ts";

render(<App />, document.body);
listenForInput();
await openLaunch();
