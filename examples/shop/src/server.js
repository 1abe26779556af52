import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { API } from "./api.js";
import { emptyCart } from "./cart.js";
import { PAGES } from "./pages.js";
import { Refusal } from "./refusal.js";

const PUBLIC = new URL("../public/", import.meta.url);
const FILES = new Map([
  ...Object.entries(PAGES).map(([path, body]) => [path, { type: "text/html", body }]),
  ...readdirSync(PUBLIC).map((name) => [
    `/${name}`,
    { type: name.endsWith(".css") ? "text/css" : "text/javascript", body: readFileSync(new URL(name, PUBLIC)) },
  ]),
]);

function cartOf(carts, request, response) {
  let customer = /\bcustomer=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1];
  if (!carts.has(customer)) {
    customer = randomUUID();
    carts.set(customer, emptyCart());
    response.setHeader("Set-Cookie", `customer=${customer}; Path=/; HttpOnly; SameSite=Lax`);
  }
  return carts.get(customer);
}

/** Opens a shop with no customers and no orders. Port 0 takes any free one. */
export async function startShop({ port = 0 } = {}) {
  const carts = new Map();
  const orders = [];

  const server = createServer(async (request, response) => {
    const send = (status, type, body) =>
      response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(body);
    try {
      const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
      const cart = cartOf(carts, request, response);
      const file = FILES.get(pathname);
      if (file) return send(200, file.type, file.body);

      const route = API[`${request.method} ${pathname}`];
      if (!route) throw new Refusal("There is no such page.", 404);
      const input = request.method === "GET" ? Object.fromEntries(searchParams) : await json(request);
      send(200, "application/json", JSON.stringify(await route({ cart, orders, input })));
    } catch (error) {
      const refused = error instanceof Refusal;
      if (!refused) console.error(error);
      const message = refused ? error.message : "Something went wrong on our side.";
      send(refused ? error.status : 500, "application/json", JSON.stringify({ message }));
    }
  });

  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
