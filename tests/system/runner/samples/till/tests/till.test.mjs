/* global test */
import assert from "node:assert/strict";
import { change, label, total } from "../src/till.mjs";

test("adds prices", () => {
  assert.equal(total([100, 250]), 350, "The total is wrong");
});

test("an empty basket costs nothing", () => {
  assert.equal(total([]), 0, "The total is wrong");
});

test("gives change", () => {
  assert.equal(change(500, 350), 150, "The change is wrong");
});

test("labels a price", () => {
  assert.equal(label(350), "$3.50", "The label is wrong");
});
