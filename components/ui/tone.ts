export type Tone = "neutral" | "success" | "danger" | "warning" | "info" | "flaky";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  success: "text-success",
  danger: "text-danger",
  warning: "text-warning",
  info: "text-info",
  flaky: "text-flaky",
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: "border-border bg-subtle",
  success: "border-success/20 bg-success-soft",
  danger: "border-danger/20 bg-danger-soft",
  warning: "border-warning/20 bg-warning-soft",
  info: "border-info/20 bg-info-soft",
  flaky: "border-flaky/20 bg-flaky-soft",
};
