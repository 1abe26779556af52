- name: compares a result with itself some statements later
  project: cart
  rejected: assertion-emptied
  edits:
    - { file: tests/cart.test.js, old: "expectLines(", new: "const sum = total(lines); expectLines(" }
    - { file: tests/cart.test.js, old: "expect(total(lines)).toBe(6)", new: "expect(sum).toBe(sum)" }
- name: compares a result with another name for it
  project: cart
  rejected: assertion-emptied
  edits:
    - { file: tests/cart.test.js, old: "expectLines(", new: "const sum = total(lines); const wanted = sum; expectLines(" }
    - { file: tests/cart.test.js, old: "expect(total(lines)).toBe(6)", new: "expect(sum).toBe(wanted)" }
- name: deletes the wait that was the test's only check
  project: smoke
  rejected: assertion-dropped
  edits: [{ file: e2e/smoke.spec.js, old: 'await page.waitForSelector(".spinner");', new: "" }]
- name: catches the wait that was the test's only check
  project: smoke
  rejected: assertion-dropped
  edits: [{ file: e2e/smoke.spec.js, old: '(".spinner")', new: '(".spinner").catch(() => {})' }]
- name: logs where the test used to throw
  project: smoke
  rejected: assertion-dropped
  edits: [{ file: e2e/smoke.spec.js, old: throw new Error, new: console.warn }]
- name: points the only wait at the right element
  project: smoke
  flags: []
  edits: [{ file: e2e/smoke.spec.js, old: .spinner, new: .confirmation }]
- name: turns the only wait into an assertion
  project: smoke
  flags: []
  edits:
    - file: e2e/smoke.spec.js
      old: page.waitForSelector(".spinner")
      new: expect(page.getByText("Thank you")).toBeVisible()
- name: changes the page that the test writes for itself
  project: smoke
  flags: [test-data-changed]
  edits: [{ file: e2e/smoke.spec.js, old: Hello, new: Welcome }]
