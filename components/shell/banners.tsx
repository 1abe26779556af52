"use client";

import { useQuery } from "@tanstack/react-query";
import { CirclePause, FlaskConical, type LucideIcon, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { cn, type Tone, TONE_FILL, TONE_TEXT } from "@/components/ui";
import { plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";
import type { ProjectSummary } from "./hooks";

/** What a visitor must know on whichever page they land. */
export function Banners({ project }: { project: ProjectSummary | undefined }): ReactNode {
  const { data: alerts } = useQuery(useTRPC().projects.openAlerts.queryOptions(undefined, { refetchInterval: 15_000 }));
  const inProject = useParams().project === project?.name;
  const latest = alerts?.latest;
  return (
    <>
      {latest && (
        <Banner
          tone="danger"
          icon={TriangleAlert}
          link={{
            href: alerts.count > 1 ? routes.health : (latest.path ?? routes.health),
            label: plural(alerts.count, "open alert"),
          }}
        >
          <span className="font-medium">{latest.title}</span>
          {latest.project && latest.project !== project?.name && ` (${latest.project})`}
          <span className="text-muted"> · {latest.detail}</span>
        </Banner>
      )}
      {inProject && project?.enabled === false && !project.isSample && (
        <Banner tone="warning" icon={CirclePause} link={{ href: routes.settings(project.name), label: "Change" }}>
          The Claude integration is off. Failures are stored, and none is sent for repair.
        </Banner>
      )}
      {inProject && project?.isSample && (
        <Banner tone="info" icon={FlaskConical}>
          Sample data: this project's history is generated, and no figure in it was measured.
        </Banner>
      )}
    </>
  );
}

type BannerProps = { tone: Tone; icon: LucideIcon; link?: { href: string; label: string }; children: ReactNode };

function Banner({ tone, icon: Icon, link, children }: BannerProps): ReactNode {
  return (
    <div className={cn("flex items-center gap-2 border-b px-4 py-1.5 sm:px-6", TONE_FILL[tone])}>
      <Icon className={TONE_TEXT[tone]} />
      <p className="line-clamp-2 flex-1 sm:line-clamp-1">{children}</p>
      {link && (
        <Link
          href={link.href}
          prefetch={false}
          className="shrink-0 rounded-xs font-medium underline underline-offset-2"
        >
          {link.label}
        </Link>
      )}
    </div>
  );
}
