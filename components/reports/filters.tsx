"use client";

import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { UploadGuide } from "@/components/setup/upload-guide";
import { Button, EmptyState, Select } from "@/components/ui";

type ChoiceProps<Value> = {
  label: string;
  /** The first option, which chooses nothing. */
  all: string;
  options: readonly Value[];
  nameOf?: (option: Value) => string;
  value: Value | null;
  onChange: (value: Value | null) => void;
};

export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const { label, all, options, nameOf = String, value, onChange } = props;
  // A shared address may name a value that is no longer offered.
  const offered = value && !options.includes(value) ? [value, ...options] : options;
  return (
    <Select
      aria-label={label}
      className="max-w-56"
      value={value ?? ""}
      onChange={(event) => onChange(offered.find((option) => option === event.target.value) ?? null)}
    >
      <option value="">{all}</option>
      {offered.map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ))}
    </Select>
  );
}

export function NoMatch({ what, onClear }: { what: string; onClear: () => unknown }): ReactNode {
  return (
    <EmptyState icon={SearchX} title={`No ${what} matches`}>
      <Button onClick={() => onClear()}>Clear the filters</Button>
    </EmptyState>
  );
}

export function NoReports(): ReactNode {
  return (
    <EmptyState title="No reports yet" description="This page fills by itself when the first one arrives.">
      <UploadGuide />
    </EmptyState>
  );
}
