import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { PageMessage } from "@/components/shell/page-message";

export default function NotFound(): ReactNode {
  return (
    <PageMessage
      icon={SearchX}
      title="There is no such page"
      description="The address may be mistyped, or what it named may have been deleted."
    />
  );
}
