"use client";

import copy from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./button";

type CopyButtonProps = ComponentProps<typeof Button> & {
  text: string | (() => string | Promise<string>);
  /** Names the button when it has no children and is only an icon. */
  label?: string;
};

export function CopyButton({ text, label = "Copy", children, ...rest }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  async function onClick(): Promise<void> {
    // `navigator.clipboard` alone would fail on a server reached over plain http.
    setCopied(await copy(typeof text === "string" ? text : await text()));
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <Button {...(children ? {} : { variant: "ghost", size: "icon", "aria-label": label })} onClick={onClick} {...rest}>
      {copied ? <Check className="size-3.5 text-success" /> : <Copy className="size-3.5" />}
      {children}
      <span aria-live="polite" className="sr-only">
        {copied && "Copied"}
      </span>
    </Button>
  );
}
