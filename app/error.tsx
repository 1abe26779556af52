"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { PageMessage } from "@/components/shell/page-message";
import { Button } from "@/components/ui";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  // An error from the server arrives without its message, and with a digest that the log repeats.
  const description = error.digest ? `The server's log has the details, under ${error.digest}.` : error.message;
  return (
    <PageMessage icon={CircleAlert} title="This page could not be shown" description={description}>
      <Button variant="primary" onClick={() => location.reload()}>
        Try again
      </Button>
    </PageMessage>
  );
}
