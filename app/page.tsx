import { redirect } from "next/navigation";
import { routes } from "@/lib/routes";
import { api, orLeave } from "./trpc-server";

export default async function Root(): Promise<never> {
  const [latest] = await orLeave(api.projects.list.query());
  if (!latest) redirect(routes.health);
  // An admin whose server has had no report yet needs the set-up page first.
  const { grant } = await api.access.me.query();
  redirect(grant === "admin" && !latest.lastReportAt ? routes.setup(latest.name) : routes.home(latest.name));
}
