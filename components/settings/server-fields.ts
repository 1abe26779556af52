import type { ServerSettings } from "@/lib/contracts/server-settings";
import { amount, fieldsOf, rare, type SettingGroup, text } from "./setting-field";

export const SERVER_GROUPS: SettingGroup<ServerSettings>[] = [
  {
    title: "Limits",
    description: "They hold for all projects together.",
    fields: {
      globalLimitPerHour: amount(
        "Global limit",
        "an hour",
        "Further notifications queue, and leave by severity, then age.",
      ),
      notifyTimeoutSeconds: rare(amount("Send time-out", "s", "How long the agent server has to answer.")),
    },
  },
  {
    title: "Alerts",
    description: "They show on every page, and go to the webhook when they open and when they clear.",
    fields: {
      alertWebhookUrl: text(
        "Webhook",
        "https://hooks.slack.com/services/…",
        "A Slack-compatible address. The Health page can test it.",
      ),
      queueAlertSize: amount("Queue size", "", "Alert when more notifications than this are waiting."),
      healthMinSuccessRate: amount("Success rate", "%", "Alert when a smaller share of sends succeeds."),
      healthMinSends: rare(amount("Sends for a rate", "", "With fewer sends the success rate raises no alert.")),
      healthWindowSeconds: rare(amount("Health window", "s", "The period that rates and latencies cover.")),
      healthP95Seconds: rare(amount("P95 latency", "s", "Alert when more than 1 send in 20 is slower.")),
      healthP99Seconds: rare(amount("P99 latency", "s", "Alert when more than 1 send in 100 is slower.")),
      degradedAfterFailures: rare(
        amount("Degraded after", "failures", "Failed sends in a row that slow sending to a probe."),
      ),
      probeSeconds: rare(amount("Probe interval", "s", "While degraded, the time between sends.")),
    },
  },
  {
    title: "Masking",
    description: "Common credentials are always masked before they are stored, shown to a model or published.",
    fields: {
      maskPatterns: {
        kind: "patterns",
        subject: "text",
        label: "Further secrets",
        placeholder: "e.g. acme_[A-Za-z0-9]{32}",
        meaning: "Text that matches one of these regular expressions is masked too.",
      },
    },
  },
];

export const SERVER_FIELDS = fieldsOf(SERVER_GROUPS);
