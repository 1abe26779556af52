export type SettingField = {
  label: string;
  meaning: string;
  /** Kept behind "More settings", out of a newcomer's way. */
  rare?: boolean;
} & (
  | { kind: "switch" }
  | { kind: "number"; unit?: string }
  | { kind: "text"; placeholder?: string; secret?: boolean }
  | { kind: "select"; options: Record<string, string> }
  | { kind: "patterns"; subject: "test" | "branch" | "text"; placeholder: string }
);

export type SettingFields<Settings> = { [Key in keyof Settings]?: SettingField };
export type SettingGroup<Settings> = { title: string; description: string; fields: SettingFields<Settings> };

export const toggle = (label: string, meaning: string): SettingField => ({ kind: "switch", label, meaning });

export function amount(label: string, unit: string, meaning: string): SettingField {
  return { kind: "number", label, unit, meaning };
}

export function text(label: string, placeholder: string, meaning: string): SettingField {
  return { kind: "text", label, placeholder, meaning };
}

export function choice(label: string, options: Record<string, string>, meaning: string): SettingField {
  return { kind: "select", label, options, meaning };
}

export const rare = (field: SettingField): SettingField => ({ ...field, rare: true });

export function fieldsOf<Settings>(groups: readonly SettingGroup<Settings>[]): Record<string, SettingField> {
  return Object.assign({}, ...groups.map((group) => group.fields));
}

/** A setting's value in words. */
export function describeValue(value: unknown, field?: SettingField): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return value.length === 0 ? "none" : value.join("  ·  ");
  if (value === "" || value == null) return "empty";
  if (field?.kind === "select") return field.options[String(value)] ?? String(value);
  if (field?.kind === "number" && field.unit) return field.unit === "%" ? `${value}%` : `${value} ${field.unit}`;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
