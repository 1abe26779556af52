"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { createBrowserClients } from "@/lib/trpc/browser-clients";
import { TRPCProvider } from "@/lib/trpc/client";

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [clients] = useState(createBrowserClients);
  // Tells browser automation that the page now reacts to input.
  useEffect(() => document.documentElement.setAttribute("data-hydrated", ""), []);
  return (
    <QueryClientProvider client={clients.queryClient}>
      <TRPCProvider {...clients}>
        <ThemeProvider attribute="class" disableTransitionOnChange>
          <NuqsAdapter>
            <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
          </NuqsAdapter>
        </ThemeProvider>
      </TRPCProvider>
    </QueryClientProvider>
  );
}
