import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { SettingField } from "./setting-field";
import { SettingRow } from "./setting-row";
import type { Draft, Values } from "./use-draft";

type SettingRowsProps = { fields: Record<string, SettingField>; defaults: Values; draft: Draft; readOnly: boolean };

/** A group's settings, with the rarely changed ones folded away. */
export function SettingRows({ fields, defaults, draft, readOnly }: SettingRowsProps): ReactNode {
  const rows = (rare: boolean): ReactNode[] =>
    Object.entries(fields)
      .filter(([, field]) => Boolean(field.rare) === rare)
      .map(([name, field]) => (
        <SettingRow key={name} {...{ name, field, draft, readOnly }} fallback={defaults[name]} />
      ));
  const folded = rows(true);
  return (
    <div>
      {rows(false)}
      {folded.length > 0 && (
        <details className="group border-t">
          <summary className="flex h-9 items-center gap-1 px-3 text-muted -outline-offset-2 hover:text-foreground">
            <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
            More settings ({folded.length})
          </summary>
          {folded}
        </details>
      )}
    </div>
  );
}
