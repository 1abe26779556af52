const page = (title, script, content) => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>${title} · Fern &amp; Pot</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="/shop.css" />
    <script type="module" src="/${script}"></script>
  </head>
  <body>
    <header>
      <a class="brand" href="/">Fern &amp; Pot</a>
      <a href="/cart">Cart <span class="cart-count"></span></a>
    </header>
    <main>
      <h1>${title}</h1>
      ${content}
      <p role="alert"></p>
    </main>
    <footer>A sample shop. Nothing here is for sale.</footer>
  </body>
</html>`;

export const PAGES = {
  "/": page(
    "Plants and pots",
    "catalogue.js",
    `<input type="search" aria-label="Search" placeholder="Search the shop" />
      <ul class="products"></ul>
      <p class="no-results" hidden>Nothing matches that.</p>`,
  ),
  "/cart": page(
    "Your cart",
    "cart.js",
    `<ul class="lines"></ul>
      <form>
        <label>Coupon <input name="code" /></label>
        <button>Apply</button>
      </form>
      <p>Discount <span class="discount"></span></p>
      <p>Total <strong class="total"></strong></p>
      <p class="delivery"></p>
      <a class="button" href="/checkout">Check out</a>`,
  ),
  "/checkout": page(
    "Checkout",
    "checkout.js",
    `<form>
        <label>Email <input name="email" type="email" required /></label>
        <button>Place order</button>
      </form>`,
  ),
};
