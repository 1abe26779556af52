import { z } from "zod";
import { formatNumber } from "../format";

export function between(min: number, max: number): z.ZodNumber {
  const error = `Enter a number from ${formatNumber(min)} to ${formatNumber(max)}.`;
  return z.number({ error }).min(min).max(max);
}

export function whole(min: number, max: number): z.ZodNumber {
  const error = `Enter a whole number from ${formatNumber(min)} to ${formatNumber(max)}.`;
  return z.number({ error }).int().min(min).max(max);
}

export function positive(max: number): z.ZodNumber {
  return z
    .number({ error: `Enter a number above 0, up to ${formatNumber(max)}.` })
    .positive()
    .max(max);
}

export const percent = between(0, 100);
