import { Check, CircleCheck, CircleDashed, CircleX, Ellipsis, LoaderCircle, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { AnsiText, cn, CodeBlock, look, StatusBadge, type StatusLook, Time } from "@/components/ui";
import { describeCall } from "./describe-call";
import { Fold } from "./fold";
import { Markdown } from "./markdown";
import type { ChatTurn, SessionState } from "./use-session";

type Command = SessionState["commands"][number];

const COMMANDS: Record<Command["status"], StatusLook> = {
  COMMANDED: look("Sent", "neutral", CircleDashed, "Stored, and waiting for Claude's next step."),
  PROCESSING: look("Processing", "info", Ellipsis, "Claude has the message."),
  COMPLETE: look("Complete", "success", CircleCheck, "Claude has dealt with the message."),
  FAILED: look("Failed", "danger", CircleX, "The message was not answered."),
};

type TurnProps = {
  turn: ChatTurn;
  result?: ChatTurn;
  /** Whether a call with no result may still get one. */
  running: boolean;
  status?: Command["status"];
  error?: string | null;
};

/** What tests and tools find a turn by. */
function marks(turn: ChatTurn, className?: string): { "data-turn-id": number; className: string } {
  return { "data-turn-id": turn.id, className: cn(`actor-${turn.actor}`, className) };
}

function ToolCall({ turn, result, running }: TurnProps): ReactNode {
  const { name, subject, fields } = describeCall(turn.tool, turn.text);
  const summary = (
    <>
      <span className="shrink-0 font-medium text-foreground">{name}</span>
      <code className="min-w-0 flex-1 truncate">{subject}</code>
      {result && (
        <span {...marks(result)}>
          {result.isError ? (
            <X role="img" aria-label="Failed" className="size-3.5 text-danger" />
          ) : (
            <Check role="img" aria-label="Done" className="size-3.5 text-success" />
          )}
        </span>
      )}
      {!result && running && <LoaderCircle role="img" aria-label="Running" className="size-3.5 animate-spin" />}
    </>
  );
  const blocks = result ? [...fields, ["result", result.text || "(no output)"] as const] : fields;
  return (
    <Fold {...marks(turn)} summary={summary}>
      {blocks.map(([label, text], index) => (
        <div key={index}>
          <p className="mb-0.5 text-xs text-muted">{label}</p>
          <CodeBlock label={`${name} ${label}`} code={text} />
        </div>
      ))}
    </Fold>
  );
}

function Message({ turn, status, error }: TurnProps): ReactNode {
  const mine = turn.actor === "user";
  return (
    <div
      {...marks(
        turn,
        cn("my-1.5 max-w-[min(46rem,100%)] rounded-lg border px-3 py-2", mine ? "ml-auto bg-accent-soft" : "mr-auto"),
      )}
      data-command-status={status}
    >
      <div className="mb-0.5 flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <span className="font-medium text-foreground">{mine ? (turn.author ?? "Engineer") : "Claude"}</span>
        <Time value={turn.at} />
        {status && <StatusBadge look={COMMANDS[status]} />}
      </div>
      {mine ? <p className="whitespace-pre-wrap">{turn.text}</p> : <Markdown text={turn.text} />}
      {error && <p className="mt-1 text-xs text-danger">{error}</p>}
    </div>
  );
}

export const TurnView = memo(function TurnView(props: TurnProps): ReactNode {
  const { turn } = props;
  if (turn.kind === "tool_call") return <ToolCall {...props} />;
  if (turn.kind !== "text") {
    const label = turn.kind === "prompt" ? "Regreen's prompt" : "Tool result";
    return (
      <Fold {...marks(turn)} summary={<span className="font-medium text-foreground">{label}</span>}>
        <CodeBlock label={label} code={turn.text} />
      </Fold>
    );
  }
  if (turn.actor !== "system") return <Message {...props} />;
  return (
    <p {...marks(turn, "my-1 ml-2.5 border-l-2 pl-3 text-xs leading-4.5 whitespace-pre-wrap text-muted")}>
      <AnsiText text={turn.text} />
    </p>
  );
});
