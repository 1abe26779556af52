"use client";

import { createContext, type ReactNode, use, useId } from "react";
import { cn } from "./cn";

type ControlProps = { id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean };
const ControlContext = createContext<ControlProps>({});

/** What ties a control to the label, hint and error of the Field around it. */
export function useFieldControl(): ControlProps {
  return use(ControlContext);
}

type FieldProps = {
  label: ReactNode;
  hint?: ReactNode;
  error?: string | null;
  /** Puts the label and hint beside the control on a wide screen. */
  inline?: boolean;
  className?: string;
  children: ReactNode;
};

/** Labels the one Input, Textarea, Select or Switch inside it. */
export function Field({ label, hint, error, inline, className, children }: FieldProps): ReactNode {
  const id = useId();
  const described = [hint && `${id}-hint`, error && `${id}-error`].filter(Boolean).join(" ");
  const control = { id, "aria-describedby": described || undefined, "aria-invalid": error ? true : undefined };
  const hintText = hint && (
    <p id={`${id}-hint`} className="text-xs leading-4.5 text-muted">
      {hint}
    </p>
  );
  return (
    <div
      className={cn(
        "grid grid-cols-1 content-start gap-1.5",
        inline && "gap-x-8 sm:grid-cols-[1fr_minmax(0,38%)]",
        className,
      )}
    >
      <div>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {inline && hintText}
      </div>
      <div className={cn("flex min-w-0 flex-col gap-1.5", inline && "sm:items-end sm:justify-center")}>
        <ControlContext value={control}>{children}</ControlContext>
        {error && (
          <p id={`${id}-error`} role="alert" className="text-xs text-danger">
            {error}
          </p>
        )}
        {!inline && hintText}
      </div>
    </div>
  );
}
