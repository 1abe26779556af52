export type SettingChange = { key: string; before: unknown; after: unknown };

/** The settings in `after` whose value is not the one in `before`. */
export function changesBetween(before: Record<string, unknown>, after: Record<string, unknown>): SettingChange[] {
  return Object.entries(after)
    .filter(([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(before[key]))
    .map(([key, value]) => ({ key, before: before[key], after: value }));
}

export const HIDDEN = "(hidden)";

/** A value whose secret the server has hidden cannot be restored. */
export function isHidden(value: unknown): boolean {
  return typeof value === "string" && value.includes(HIDDEN);
}
