import { api, element, find, money, showCount } from "./common.js";

const form = find("form");

function confirmation({ number, total }) {
  return element(
    "section",
    { className: "confirmation" },
    element("h2", {}, "Thank you for your order"),
    element("p", {}, `Order ${number} comes to ${money(total)} and is on its way.`),
  );
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const spinner = element("div", { className: "loading-spinner", role: "status", ariaLabel: "Placing your order" });
  form.after(spinner);
  form.inert = true;
  try {
    const order = await api("/api/checkout", { email: form.email.value });
    form.replaceWith(confirmation(order));
    showCount({ count: 0 });
  } finally {
    spinner.remove();
    form.inert = false;
  }
  history.replaceState(null, "", "/checkout?placed");
});

showCount(await api("/api/cart"));
