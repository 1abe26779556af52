import { api, element, find, money, showCount } from "./common.js";

const search = find("[type=search]");

function productCard({ id, name, picture, price, note }) {
  const add = async () => showCount(await api("/api/cart/add", { id }));
  return element(
    "li",
    { className: "product" },
    element("span", { className: "picture", ariaHidden: "true" }, picture),
    element("h2", {}, name),
    element("p", {}, note),
    element("strong", { className: "price" }, money(price)),
    element("button", { onclick: add }, "Add to cart"),
  );
}

async function showProducts() {
  const query = search.value;
  const products = await api(`/api/products?q=${encodeURIComponent(query)}`);
  // Answers can arrive out of order.
  if (query !== search.value) return;
  find(".products").replaceChildren(...products.map(productCard));
  find(".no-results").hidden = products.length > 0;
}

search.addEventListener("input", showProducts);
showCount(await api("/api/cart"));
await showProducts();
