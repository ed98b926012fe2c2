// The least that a proxy can do: it pipes both ways, and reads nothing.
import { createServer, request } from "node:http";

const upstream = process.argv[2];
const server = createServer((incoming, outgoing) => {
  const { method, headers } = incoming;
  const call = request(upstream + incoming.url, { method, headers }, (answer) =>
    answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(call).on("error", () => outgoing.destroy());
});
server.listen(0, "127.0.0.1", () => console.error(`listening on http://127.0.0.1:${server.address().port}`));
