/** Prices are in cents. */
export const PRODUCTS = [
  { id: "boston-fern", name: "Boston Fern", picture: "🌿", price: 1800, note: "Likes shade and a misting" },
  { id: "button-fern", name: "Button Fern", picture: "🌱", price: 1250, note: "Small enough for a shelf" },
  { id: "cactus", name: "Barrel Cactus", picture: "🌵", price: 900, note: "Thrives on neglect" },
  { id: "palm", name: "Parlour Palm", picture: "🌴", price: 3200, note: "Fills a dim corner" },
  { id: "tulips", name: "Tulip Bulbs", picture: "🌷", price: 650, note: "Ten, in mixed colours" },
  { id: "pot", name: "Clay Pot", picture: "🏺", price: 1400, note: "Unglazed, 18 cm" },
];

export function searchProducts(query) {
  const wanted = query.trim().toLowerCase();
  return PRODUCTS.filter((product) => product.name.toLowerCase().includes(wanted));
}
