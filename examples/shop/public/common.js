export const find = (selector) => document.querySelector(selector);

export const money = (cents) => `$${(cents / 100).toFixed(2)}`;

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Gets `path`, or posts `body` to it. A refusal is shown to the customer and thrown. */
export async function api(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  if (body) find("[role=alert]").textContent = "";
  const response = await fetch(path, options);
  const answer = await response.json();
  if (response.ok) return answer;
  find("[role=alert]").textContent = answer.message;
  throw new Error(answer.message);
}

export function showCount({ count }) {
  find(".cart-count").textContent = count;
}
