/** How often a page looks for reports that have come in since it was opened. */
export const REFRESH_MS = 10_000;

/** The same for a page that is waiting for something. */
export const EAGER_REFRESH_MS = 2000;
