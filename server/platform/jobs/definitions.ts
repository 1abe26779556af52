import { z } from "zod";

export interface JobDefinition<Payload> {
  name: string;
  payload: z.ZodType<Payload>;
}

/** A job carries ids only. Its handler reads the state anew and is safe to run twice. */
export function defineJob<Shape extends z.ZodRawShape>(
  name: string,
  shape: Shape,
): JobDefinition<z.infer<z.ZodObject<Shape>>> {
  return { name, payload: z.object(shape) };
}

// Jobs by which a layer reaches one before it. A job that stays inside a layer is defined there.

/** An alert opened or cleared. */
export const alertChanged = defineJob("alert-changed", { alertId: z.string() });
