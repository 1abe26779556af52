import type { ReactNode } from "react";
import { FormField, Input } from "@/components/ui";

export function NewPasswordField({
  label = "New password",
  optional,
}: {
  label?: string;
  optional?: string;
}): ReactNode {
  return (
    <FormField name="password" label={label} hint={`At least 10 characters. ${optional ?? ""}`}>
      <Input name="password" type="password" autoComplete="new-password" required={!optional} />
    </FormField>
  );
}
