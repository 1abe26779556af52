import { startShop } from "./server.js";

const { url } = await startShop({ port: Number(process.env.PORT ?? 4000) });
console.log(`Fern & Pot is open at ${url}`);
