"use client";

import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { cn } from "./cn";
import { Input } from "./inputs";
import { Kbd } from "./text";
import { useShortcut } from "./use-shortcut";

/** The page's search box, which `/` focuses. */
export function SearchInput({ label, className, ...rest }: ComponentProps<"input"> & { label: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcut("/", () => input.current?.focus());
  return (
    <span className={cn("relative inline-flex w-full items-center sm:w-72", className)}>
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <Input ref={input} type="search" aria-label={label} placeholder={label} className="peer pl-8" {...rest} />
      <Kbd aria-hidden className="pointer-events-none absolute right-2 peer-not-placeholder-shown:hidden max-sm:hidden">
        /
      </Kbd>
    </span>
  );
}
