import { PRODUCTS } from "./catalogue.js";
import { Refusal } from "./refusal.js";

const PERCENT_OFF = new Map([
  ["GREEN10", 10],
  ["SPRING25", 25],
]);

export function emptyCart() {
  return { quantities: new Map(), coupon: null };
}

export function addToCart(cart, productId) {
  if (!PRODUCTS.some((product) => product.id === productId)) throw new Refusal("We do not sell that.");
  cart.quantities.set(productId, (cart.quantities.get(productId) ?? 0) + 1);
}

export function removeFromCart(cart, productId) {
  cart.quantities.delete(productId);
}

export function applyCoupon(cart, code) {
  const coupon = code.trim().toUpperCase();
  if (!PERCENT_OFF.has(coupon)) throw new Refusal("That coupon is not valid.");
  cart.coupon = coupon;
}

export function priceCart(cart) {
  const lines = [...cart.quantities].map(([id, quantity]) => {
    const { name, price } = PRODUCTS.find((product) => product.id === id);
    return { id, name, quantity, amount: price * quantity };
  });
  const count = lines.reduce((sum, line) => sum + line.quantity, 0);
  const subtotal = lines.reduce((sum, line) => sum + line.amount, 0);
  const discount = Math.round((subtotal * (PERCENT_OFF.get(cart.coupon) ?? 0)) / 100);
  return { lines, count, discount, total: subtotal - discount };
}
