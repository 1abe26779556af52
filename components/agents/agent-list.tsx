import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, Card, cn, Time } from "@/components/ui";
import { NAME_SEPARATOR } from "@/lib/contracts/results";
import { routes } from "@/lib/routes";
import { TERMINAL_STATUSES, type TerminalView } from "./looks";

function Entry({ terminal, current }: { terminal: TerminalView; current: boolean }): ReactNode {
  const { project, sessionId, title, status, agent, openedBy, openedAt } = terminal;
  const { label, tone, icon } = TERMINAL_STATUSES[status];
  return (
    <li
      className={cn(
        "relative flex flex-col gap-1 px-3 py-2 hover:bg-hover",
        current && "bg-subtle shadow-[inset_2px_0_var(--accent)]",
      )}
    >
      <div className="flex items-center justify-between gap-2">
        <Link
          href={routes.agent(project, sessionId)}
          prefetch={false}
          scroll={false}
          aria-current={current || undefined}
          data-row-link
          data-agent-id={agent?.id}
          className="truncate font-medium after:absolute after:inset-0"
        >
          {title.split(NAME_SEPARATOR).at(-1)}
        </Link>
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
      </div>
      <p className="truncate text-xs text-muted">
        {openedBy}, <Time value={openedAt} />
      </p>
    </li>
  );
}

export function AgentList({ terminals, picked }: { terminals: TerminalView[]; picked: string | null }): ReactNode {
  return (
    <Card flush>
      <ul aria-label="Agents" className="max-h-56 divide-y overflow-y-auto lg:max-h-[75dvh]">
        {terminals.map((terminal) => (
          <Entry key={terminal.sessionId} terminal={terminal} current={terminal.sessionId === picked} />
        ))}
      </ul>
    </Card>
  );
}
