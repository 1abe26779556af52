import { setTimeout as delay } from "node:timers/promises";
import { emptyCart, priceCart } from "./cart.js";
import { Refusal } from "./refusal.js";

/** Stands in for the time a card payment takes. */
const PAYMENT_MS = 1200;

export async function placeOrder(orders, cart, email) {
  const { count, total } = priceCart(cart);
  if (count === 0) throw new Refusal("Your cart is empty.");
  if (!email.includes("@")) throw new Refusal("Enter your email address.");

  await delay(PAYMENT_MS);
  const order = { number: 1001 + orders.length, email, total };
  orders.push(order);
  Object.assign(cart, emptyCart());
  return order;
}
