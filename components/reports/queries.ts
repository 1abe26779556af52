// The inputs that a server page prefetches and its client components ask for again.

export function notificationsOf(reportId: string): { reportId: string; limit: number } {
  return { reportId, limit: 5 };
}

export function attemptsOf<Filter extends object>(filter: Filter): Filter & { limit: number; brief: true } {
  return { ...filter, limit: 10, brief: true };
}
