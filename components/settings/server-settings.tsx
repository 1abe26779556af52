"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Page, PageHeader, QueryState } from "@/components/ui";
import { SERVER_SETTINGS } from "@/lib/contracts/server-settings";
import { useTRPC, useTRPCClient } from "@/lib/trpc/client";
import { byCursor } from "@/lib/trpc/query-client";
import { ChangeHistory } from "./change-history";
import { GitHubApp } from "./github-app";
import { SettingsForm } from "./settings-form";
import { SettingsTabs } from "./settings-tabs";
import { type Stored, useDraft } from "./use-draft";

export function ServerSettingsPage(): ReactNode {
  const config = useQuery(useTRPC().config.getServer.queryOptions());
  return (
    <Page narrow>
      <PageHeader title="Server settings" description="What all projects share." />
      <QueryState query={config}>{(stored) => <Editor stored={stored} />}</QueryState>
    </Page>
  );
}

function Editor({ stored }: { stored: Stored }): ReactNode {
  const draft = useDraft(stored, SERVER_SETTINGS);
  const history = useInfiniteQuery(useTRPC().config.serverHistory.infiniteQueryOptions({}, byCursor));
  const shared = { readOnly: false, onSave: useTRPCClient().config.updateServer.mutate };
  return (
    <SettingsTabs
      settings={
        <SettingsForm {...shared} fields={SERVER_SETTINGS} draft={draft}>
          <GitHubApp unsaved={draft.dirty} />
        </SettingsForm>
      }
      history={<ChangeHistory {...shared} query={history} stored={stored} fields={SERVER_SETTINGS} />}
    />
  );
}
