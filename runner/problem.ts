/** Ends the work at hand. Its message says what is wrong and what to do, and is shown as it is. */
export class Problem extends Error {
  override readonly name: string = "Problem";
}

/** For whoever runs the runner. What a project's members need goes into the transcript. */
export function log(message: string): void {
  console.error(`regreen runner: ${message}`);
}
