import { createServer } from "node:http";
import { respond } from "./lib/app.js";

const server = createServer((request, response) => {
  const { status, type, body } = respond(request.url);
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
});

server.listen(process.env.PORT ?? 0, "127.0.0.1", () => {
  console.log(`Shelf is at http://127.0.0.1:${server.address().port}`);
});
