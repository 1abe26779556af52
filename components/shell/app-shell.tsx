"use client";

import { useQuery } from "@tanstack/react-query";
import { MenuIcon } from "lucide-react";
import { useParams } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button, buttonClass } from "@/components/ui";
import { useTRPC } from "@/lib/trpc/client";
import { AccountMenu } from "./account-menu";
import { Banners } from "./banners";
import type { ProjectSummary } from "./hooks";
import { IntegrationState } from "./integration-state";
import { Navigation } from "./navigation";
import { ProjectSwitcher } from "./project-switcher";
import { Shortcuts } from "./shortcuts";

/** The project in the address. On the server's own pages it is the one last open. */
function useCurrentProject(): ProjectSummary | undefined {
  const named = useParams<{ project?: string }>().project;
  const [last, setLast] = useState(named);
  if (named && named !== last) setLast(named);
  const { data = [] } = useQuery(useTRPC().projects.list.queryOptions(undefined, { refetchInterval: 15_000 }));
  return data.find(({ name }) => name === last) ?? data[0];
}

export function AppShell({ children }: { children: ReactNode }): ReactNode {
  const project = useCurrentProject();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const [helpOpen, setHelpOpen] = useState(false);
  const account = <AccountMenu onShowShortcuts={() => setHelpOpen(true)} />;
  return (
    <div className="min-h-dvh md:pl-56">
      <a href="#content" className={buttonClass({ className: "fixed -top-12 left-2 z-50 focus:top-2" })}>
        Skip to content
      </a>
      <aside
        aria-label="Sidebar"
        className="fixed inset-y-0 left-0 flex w-56 flex-col gap-2 border-r bg-subtle p-2 max-md:hidden"
      >
        <ProjectSwitcher current={project} />
        <Navigation project={project?.name} />
        {project && <IntegrationState project={project} />}
        {account}
      </aside>
      <header className="sticky top-0 z-30 flex h-12 items-center gap-1 border-b bg-subtle px-2 md:hidden">
        <Dialog.Root open={drawerOpen} onOpenChange={setDrawerOpen}>
          <Dialog.Trigger asChild>
            <Button variant="ghost" size="icon" aria-label="Open the navigation" className="size-9">
              <MenuIcon />
            </Button>
          </Dialog.Trigger>
          <Dialog.Portal>
            <Dialog.Overlay className="fixed inset-0 z-40 bg-overlay" />
            <Dialog.Content
              aria-describedby={undefined}
              className="fixed inset-y-0 left-0 z-40 flex w-64 flex-col gap-2 border-r bg-subtle p-2 outline-none"
            >
              <Dialog.Title className="p-2 font-semibold">Regreen</Dialog.Title>
              <Navigation project={project?.name} onNavigate={() => setDrawerOpen(false)} />
              {account}
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
        <div className="min-w-0 flex-1">
          <ProjectSwitcher current={project} />
        </div>
        {project && <IntegrationState project={project} />}
      </header>
      <main id="content" tabIndex={-1} className="outline-none">
        <Banners project={project} />
        {children}
      </main>
      <Shortcuts open={helpOpen} onOpenChange={setHelpOpen} />
    </div>
  );
}
