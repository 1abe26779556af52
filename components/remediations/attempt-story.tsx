import type { ReactNode } from "react";
import { FixStory } from "./fix-story";
import { PublicationCard } from "./publication-card";
import { RerunCard } from "./rerun-card";
import type { AttemptProps } from "./types";

/** Cause, diff, proof, pull request, rerun: as much of it as has happened. */
export function AttemptStory({ attempt }: AttemptProps): ReactNode {
  const published = attempt.fixBranch !== null || attempt.prUrl !== null;
  return (
    <>
      <FixStory attempt={attempt} />
      {published && <PublicationCard attempt={attempt} />}
      {(published || ["fixed", "partial"].includes(attempt.status)) && <RerunCard attempt={attempt} />}
    </>
  );
}
