import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { cn, ExternalLink } from "@/components/ui";

function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="font-semibold">{children}</p>;
}

const COMPONENTS: Components = {
  a: ({ href = "", children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Loading an image would tell its host whatever the text put in the address.
  img: ({ src, alt }) => <ExternalLink href={String(src)}>{alt || "Image"}</ExternalLink>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // The page has its own outline.
  ...{ h1: Heading, h2: Heading, h3: Heading, h4: Heading, h5: Heading, h6: Heading },
};

const PROSE = cn(
  "min-w-0 space-y-2 [&_li]:my-0.5 [&_ol]:list-decimal [&_ol]:pl-5 [&_p]:whitespace-pre-line [&_ul]:list-disc [&_ul]:pl-5",
  "[&_:not(pre)>code]:rounded [&_:not(pre)>code]:bg-foreground/6 [&_:not(pre)>code]:px-1",
  "[&_pre]:rounded-md [&_pre]:border [&_pre]:bg-subtle [&_pre]:px-3 [&_pre]:py-2 [&_pre]:whitespace-pre-wrap",
  "[&_:is(th,td)]:border [&_:is(th,td)]:px-2 [&_:is(th,td)]:py-1 [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_th]:text-left",
);

/** For what a model wrote. HTML in it shows as text, and nothing in it is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className={PROSE}>
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
