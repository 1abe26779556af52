import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui";

export function CsvLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a href={href} download className={buttonClass()}>
      <Download /> {children}
    </a>
  );
}
