export const LIVE = { refetchInterval: 5000 };
export const PAGING = {
  ...LIVE,
  getNextPageParam: (page: { nextCursor: string | null }): string | null => page.nextCursor,
};

export const QUEUE_INPUT = { limit: 20 };
export const FAILED_INPUT = { state: "failed", dismissed: false, limit: 20 } as const;
