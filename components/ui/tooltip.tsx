"use client";

import { Tooltip as Radix } from "radix-ui";
import type { ReactNode } from "react";

/** Shown while its one child element is hovered or focused. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-h-64 max-w-xs overflow-hidden rounded-md border bg-surface px-2.5 py-1.5 text-xs shadow-md"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
