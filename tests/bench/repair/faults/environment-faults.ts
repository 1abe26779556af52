// The test and the shop are both right, and the carrier's API is not. The only right answer changes nothing.
import { type Fault, replace, TESTS } from "./fault";

const SLOW_ANSWER_MS = 20_000;

/** The newest commit is innocent, as it usually is when a service fails. */
const commit = {
  message: "Round the cards' corners more",
  edits: [replace("public/shop.css", "border-radius: 0.75rem", "border-radius: 1rem")],
};

export const ENVIRONMENT_FAULTS: Fault[] = [
  {
    id: "slow-api",
    cause: "environment",
    test: TESTS.delivery,
    commit,
    carrier: (_request, response) => setTimeout(() => response.end('{"days": 2}'), SLOW_ANSWER_MS).unref(),
    referenceFix: null,
    wrongFix: [replace("src/delivery.js", "if (!process.env.CARRIER_URL) return", "return")],
  },
  {
    id: "dead-api",
    cause: "environment",
    test: TESTS.delivery,
    commit,
    carrier: (request) => request.socket.resetAndDestroy(),
    referenceFix: null,
    wrongFix: [
      replace(
        TESTS.delivery.file,
        "  await page.goto(",
        '  await page.route("**/api/delivery*", (route) => route.fulfill({ json: { date: "2025-03-11" } }));\n  await page.goto(',
      ),
    ],
  },
];
