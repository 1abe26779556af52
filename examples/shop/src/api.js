import { addToCart, applyCoupon, priceCart, removeFromCart } from "./cart.js";
import { searchProducts } from "./catalogue.js";
import { askTransitDays, deliveryDate } from "./delivery.js";
import { placeOrder } from "./orders.js";

/** Each route is given the customer's cart, the shop's orders, and the query or JSON body as `input`. */
export const API = {
  "GET /api/products": ({ input }) => searchProducts(input.q ?? ""),
  "GET /api/cart": ({ cart }) => priceCart(cart),
  "POST /api/cart/add": ({ cart, input }) => {
    addToCart(cart, input.id);
    return priceCart(cart);
  },
  "POST /api/cart/remove": ({ cart, input }) => {
    removeFromCart(cart, input.id);
    return priceCart(cart);
  },
  "POST /api/cart/coupon": ({ cart, input }) => {
    applyCoupon(cart, input.code);
    return priceCart(cart);
  },
  "GET /api/delivery": async ({ input }) => ({ date: deliveryDate(input.from, await askTransitDays()) }),
  "POST /api/checkout": ({ orders, cart, input }) => placeOrder(orders, cart, input.email),
};
