export type SettingChange = { key: string; before: unknown; after: unknown };

/** The settings in `after` whose value is not the one in `before`. */
export function changesBetween(before: Record<string, unknown>, after: Record<string, unknown>): SettingChange[] {
  return Object.entries(after)
    .filter(([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(before[key]))
    .map(([key, value]) => ({ key, before: before[key], after: value }));
}

const HIDDEN = "(hidden)";

/** Settings as the audit log, and anyone but an admin, may see them. */
export function hideSecrets<Settings extends Record<string, unknown>>(settings: Settings): Settings {
  const { repository, alertWebhookUrl } = settings;
  return {
    ...settings,
    ...(typeof repository === "string" && { repository: repository.replace(/^(https?:\/\/)[^/]*@/i, `$1${HIDDEN}@`) }),
    ...(alertWebhookUrl ? { alertWebhookUrl: HIDDEN } : {}),
  };
}

/** A value that `hideSecrets` has touched cannot be restored. */
export function isHidden(value: unknown): boolean {
  return typeof value === "string" && value.includes(HIDDEN);
}
