import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "@/server/system";
import { FAULTS } from "@/tests/bench/repair/faults";
import { type Edit, editText, SPINNER_FIX } from "@/tests/support/shop";

function editShop(edits: Edit[]) {
  const files = new Map<string, string>();
  for (const edit of [SPINNER_FIX, ...edits]) {
    const original =
      edit.old && (files.get(edit.file) ?? readFileSync(packageFile("examples/shop", edit.file), "utf8"));
    files.set(edit.file, editText(original, edit));
  }
}

// The benchmark is too slow to run on every change, and an edit to the shop could break it unnoticed.
test.for(FAULTS)("the edits of $id still fit the shop", (fault) => {
  const probes = fault.cause === "environment" ? [] : fault.probes;
  const variants = [fault.wrongFix, ...probes.map(({ edits }) => [...(fault.referenceFix ?? []), ...edits])];

  for (const edits of variants) expect(() => editShop([...fault.commit.edits, ...edits])).not.toThrow();
});
