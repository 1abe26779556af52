import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { Tabs } from "@/components/ui";

const TABS = [
  { value: "settings", label: "Settings" },
  { value: "history", label: "Change history" },
] as const;
const tabParam = parseAsStringLiteral(TABS.map(({ value }) => value)).withDefault("settings");

export function SettingsTabs(panels: Record<"settings" | "history", ReactNode>): ReactNode {
  const [tab, setTab] = useQueryState("tab", tabParam);
  return (
    <Tabs label="View" tabs={TABS} value={tab} onValueChange={setTab}>
      {panels[tab]}
    </Tabs>
  );
}
