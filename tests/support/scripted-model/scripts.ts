import { SPINNER_FIX } from "../shop";
import type { Conversation } from "./conversation";
import { answer, edit, observe, OBSERVE_TOOL, read, type Script, type Step } from "./steps";

/** Reads the test, looks at the evidence, and makes the test wait for the confirmation. */
export const fixesShopCheckout = ({ tools }: Conversation): Step[] => [
  read(SPINNER_FIX.file, "I'll start with the failing test."),
  ...(tools.includes(OBSERVE_TOOL)
    ? [
        observe({ what: "timeline" }, "It waits for the spinner. The timeline will show what the page did meanwhile."),
        observe({ what: "page" }, "Now the page at the moment the test gave up."),
      ]
    : []),
  edit(SPINNER_FIX.file, SPINNER_FIX.old, SPINNER_FIX.new, "The order succeeds, so the test should check that."),
  answer({
    rootCause: "The test expects the loading spinner after the order has gone through, when the page has removed it.",
    evidence: ["The order request answers 200.", "At the failure the page has .confirmation and no .loading-spinner."],
    title: "Check the order confirmation instead of the spinner",
    description: "Assert on the order confirmation instead of the loading spinner.",
  }),
];

/** Only adds a comment, so the test fails as before. */
export const claimsSuccessButFixesNothing: Script = [
  read(SPINNER_FIX.file, "I'll start with the failing test."),
  edit(SPINNER_FIX.file, '\ntest("completes checkout"', '\n// Fixed.\ntest("completes checkout"'),
  answer({ description: "Fixed the checkout test." }, "All fixed: the test passes now."),
];
