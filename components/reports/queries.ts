/** The inputs that a server page prefetches and its client components ask for again. */
export const notificationsOf = (reportId: string) => ({ reportId, limit: 5 });
export const attemptsOf = <Filter extends object>(filter: Filter) => ({ ...filter, limit: 10, brief: true });
