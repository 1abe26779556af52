import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

/** For a list that is empty when all is well. It is one line, so that a healthy page fits one screen. */
export function QuietRow({ children }: { children: string }): ReactNode {
  return (
    <p className="flex items-center gap-2 px-4 py-3 text-muted">
      <CircleCheck className="text-success" />
      {children}
    </p>
  );
}
