const USUAL_TRANSIT_DAYS = 2;

export async function askTransitDays() {
  if (!process.env.CARRIER_URL) return USUAL_TRANSIT_DAYS;
  const response = await fetch(new URL("/transit", process.env.CARRIER_URL));
  if (!response.ok) throw new Error(`The carrier answered ${response.status}`);
  return (await response.json()).days;
}

/** Parcels do not move at weekends. Both dates are written YYYY-MM-DD. */
export function deliveryDate(orderedOn, transitDays) {
  const date = new Date(orderedOn);
  let daysLeft = transitDays;
  while (daysLeft > 0) {
    date.setUTCDate(date.getUTCDate() + 1);
    const isWeekend = date.getUTCDay() === 0 || date.getUTCDay() === 6;
    if (!isWeekend) daysLeft -= 1;
  }
  return date.toISOString().slice(0, 10);
}
