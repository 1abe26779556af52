import { api, element, find, money, showCount } from "./common.js";

function cartLine({ id, name, quantity, amount }) {
  const remove = async () => showCart(await api("/api/cart/remove", { id }));
  return element(
    "li",
    { className: "line" },
    element("span", {}, `${quantity} × ${name}`),
    element("strong", {}, money(amount)),
    element("button", { onclick: remove, ariaLabel: `Remove ${name}` }, "Remove"),
  );
}

function showCart(cart) {
  showCount(cart);
  find(".lines").replaceChildren(...cart.lines.map(cartLine));
  find(".discount").textContent = money(cart.discount);
  find(".total").textContent = money(cart.total);
}

async function showDelivery() {
  const today = new Date().toISOString().slice(0, 10);
  const { date } = await api(`/api/delivery?from=${today}`);
  const format = { weekday: "long", month: "long", day: "numeric", timeZone: "UTC" };
  find(".delivery").textContent = `Arrives ${new Date(date).toLocaleDateString("en-US", format)}`;
}

find("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  showCart(await api("/api/cart/coupon", { code: event.target.code.value }));
});

showCart(await api("/api/cart"));
await showDelivery();
