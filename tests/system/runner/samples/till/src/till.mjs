export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);
export const change = (paid, due) => paid - due;
export const label = (cents) => `$${(cents / 100).toFixed(2)}`;
