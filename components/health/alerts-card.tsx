"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useCan } from "@/components/shell/hooks";
import { Badge, Button, Card, ErrorNotice, LinkButton, Notice, QueryState, Time } from "@/components/ui";
import { formatNumber } from "@/lib/format";
import { routes } from "@/lib/routes";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";
import { LIVE } from "./queries";
import { QuietRow } from "./quiet-row";

/** A flood of alerts must not push the queue off the page. */
const SHOWN_AT_FIRST = 5;

function AlertRow({ alert }: { alert: RouterOutputs["health"]["alerts"][number] }): ReactNode {
  const { title, detail, project, path, openedAt } = alert;
  return (
    <li className="flex gap-2.5 px-4 py-2">
      <TriangleAlert className="mt-0.5 text-danger" />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2 font-medium">
          {path && path !== routes.health ? (
            <Link href={path} className="link">
              {title}
            </Link>
          ) : (
            title
          )}
          {project && <Badge>{project}</Badge>}
        </div>
        <p className="line-clamp-4 text-muted">{detail}</p>
      </div>
      <Time value={openedAt} className="self-start text-muted" />
    </li>
  );
}

export function AlertsCard({ hasWebhook }: { hasWebhook: boolean }): ReactNode {
  const trpc = useTRPC();
  const alerts = useQuery(trpc.health.alerts.queryOptions(undefined, LIVE));
  const test = useMutation(trpc.health.testWebhook.mutationOptions());
  const [showAll, setShowAll] = useState(false);
  const action = hasWebhook ? (
    <Button size="sm" pending={test.isPending} onClick={() => test.mutate()}>
      Test the webhook
    </Button>
  ) : (
    <LinkButton size="sm" href={routes.serverSettings}>
      Set a webhook
    </LinkButton>
  );
  return (
    <Card
      flush
      title="Open alerts"
      description={hasWebhook ? "The webhook is told when one opens and when it clears." : "No webhook is set."}
      actions={useCan("admin") && action}
      footer={
        !showAll &&
        alerts.data &&
        alerts.data.length > SHOWN_AT_FIRST && (
          <Button size="sm" onClick={() => setShowAll(true)}>
            Show all {formatNumber(alerts.data.length)}
          </Button>
        )
      }
    >
      <div className="border-b p-3 empty:hidden">
        <ErrorNotice error={test.error} />
        {test.data && <Notice tone={test.data.ok ? "success" : "danger"}>{test.data.message}</Notice>}
      </div>
      <QueryState query={alerts} empty={<QuietRow>No alert is open.</QuietRow>}>
        {(open) => (
          <ul className="divide-y">
            {open.slice(0, showAll ? undefined : SHOWN_AT_FIRST).map((alert) => (
              <AlertRow key={alert.id} alert={alert} />
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
