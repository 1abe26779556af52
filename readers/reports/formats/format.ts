import type { Content } from "../../archive";
import type { Draft } from "../results";
import type { XmlVisitor } from "../walk-xml";

/** Finds a file that lies beside the report in its archive. */
export type ReadAttachment = (path: string) => Promise<Uint8Array | undefined>;

type JsonSyntax = { syntax: "json"; matches(report: unknown): boolean; read(report: unknown): Draft };

export type XmlReader = XmlVisitor & { draft(): Draft };
type XmlSyntax = { syntax: "xml"; roots: readonly string[]; reader(): XmlReader };

type LinesSyntax = {
  syntax: "lines";
  /**
   * Asked of the line that would start JSON or XML, or else of the first lines. The reader gets the lines before it too.
   * Without this, the format is known only by its name in a zip.
   */
  matches?(line: string): boolean;
  read(lines: AsyncIterable<string>, readAttachment?: ReadAttachment): Promise<Draft>;
};

type HtmlSyntax = {
  syntax: "html";
  read(chunks: AsyncIterable<string>, readAttachment?: ReadAttachment): Promise<Draft>;
};

/** How a report is told from others, and read. Unpacking, decoding, parsing and cleaning are done for it. */
export type Format<Name extends string = string> = {
  /** Stored with each run, so it never changes. */
  name: Name;
  /** How the refusal of an unknown format lists it. Formats may share one. */
  label: string;
  /** The files of a zip that may be such a report. Those that end in `.json` or `.xml` are tried in any case. */
  inZip?: RegExp;
  /** In a zip, it gives way to another format's report of the same run. */
  isSecondChoice?: boolean;
  /** A quick look at the bytes of any large report outside a zip, which throws if reading them would pass a limit. */
  refuseEarly?(content: Content): Promise<void>;
} & (JsonSyntax | XmlSyntax | LinesSyntax | HtmlSyntax);
