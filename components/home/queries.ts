export const homeQueries = (project: string) =>
  ({
    inReview: { project, review: "open" },
    inRepair: { project, group: "open" },
    unreliable: { project, kind: "flaky", limit: 5 },
  }) as const;
