import { routes } from "./routes";

/** The login page, leading back to `next`. */
export function loginPath(next: string): string {
  return next === "/" ? routes.login : `${routes.login}?${new URLSearchParams({ next })}`;
}

/** `next` as a path on this site, or `/` if it leads anywhere else. */
export function localPath(next: string | null | undefined): string {
  const here = "http://regreen.invalid";
  if (!next || !URL.canParse(next, here)) return "/";
  const url = new URL(next, here);
  // Next adds this to the requests of its own navigation.
  url.searchParams.delete("_rsc");
  return url.origin === here && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
