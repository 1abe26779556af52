"use client";

import { DropdownMenu as Radix } from "radix-ui";
import type { ReactNode } from "react";

type MenuProps = { trigger: ReactNode; align?: "start" | "end"; children: ReactNode };

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) w-56 overflow-y-auto rounded-lg border bg-surface p-1 shadow-lg outline-none"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export const MENU_ITEM =
  "flex h-7.5 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover [&_svg]:text-muted";

export function MenuItem(props: Radix.DropdownMenuItemProps): ReactNode {
  return <Radix.Item className={MENU_ITEM} {...props} />;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
