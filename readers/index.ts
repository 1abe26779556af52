export {
  ByteBudget,
  openContent,
  MAX_REPORT_BYTES,
  MAX_UPLOAD_BYTES,
  openZip,
  type ByteSource,
  type Zip,
} from "./archive";
export type { ParsedReport, ReportFormat } from "./reports/formats";
export { summarize, testKey, testName, testOfKey } from "./reports/results";
export { checkTestCount, MAX_DEPTH, MAX_TESTS } from "./reports/refusals";
export { readReport, type ReadOptions } from "./reports/read-report";
export { foldRerunFiles } from "./reports/retries";
export { MAX_MESSAGE_BYTES, stripColours } from "./reports/text";
export type { Attachment, TestError, TestResult } from "./reports/results";
export { latestStart } from "./reports/values";
export {
  type ErrorReading,
  hasSignature,
  patternOf,
  readError,
  releasedSignatureOf,
  signatureOf,
  type Signature,
} from "./signature/signature-of";
export { variationOf } from "./signature/variation";
export {
  identifier,
  identityKey,
  type Identity,
  type KeyFacts,
  lastingTitle,
  type Spelling,
  spellingOf,
  testOfIdentity,
} from "./reports/identity";
export { packageOf } from "./reports/paths";
