"use client";

import { useMutation } from "@tanstack/react-query";
import { SendHorizontal } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Button, ErrorNotice, Textarea } from "@/components/ui";
import { useTRPC } from "@/lib/trpc/client";
import { DictateButton } from "./dictate-button";
import type { SessionState } from "./use-session";

const WORDING: Record<SessionState["state"], { placeholder: string; hint: string }> = {
  queued: { placeholder: "Give Claude a hint", hint: "Claude gets it when the session starts." },
  running: { placeholder: "Give Claude a hint", hint: "Claude gets it before its next step." },
  ended: {
    placeholder: "Tell Claude what to try next",
    hint: "A message continues the session. A new fix is proven again.",
  },
};

const TERMINAL_WORDING: typeof WORDING = {
  queued: { placeholder: "Write to Claude", hint: "It is entered in the terminal once that has started." },
  running: { placeholder: "Write to Claude", hint: "It is entered in the terminal as plain text." },
  ended: { placeholder: "Write to Claude", hint: "This terminal has ended, so a message will fail." },
};

export function Composer({ session }: { session: SessionState }): ReactNode {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string | null>(null);
  // One scope sends messages one after another, so that two typed in quick succession keep their order.
  const send = useMutation(useTRPC().sessions.send.mutationOptions({ scope: { id: session.id } }));
  const { placeholder, hint } = (session.attemptId ? WORDING : TERMINAL_WORDING)[session.state];

  function submit(): void {
    if (!text.trim()) return;
    setText("");
    // A message that was refused goes back into the box.
    send.mutateAsync({ sessionId: session.id, text }).catch(() => setText((typed) => `${text}\n${typed}`.trimEnd()));
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  }
  return (
    <div className="flex flex-col gap-2 border-t bg-subtle p-3">
      <ErrorNotice error={send.error ?? (problem ? { message: problem } : null)} />
      <Textarea
        aria-label="Message"
        rows={2}
        className="field-sizing-content max-h-48 min-h-13 resize-none"
        placeholder={placeholder}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center gap-2">
        <p className="min-w-0 flex-1 text-xs text-muted">{hint}</p>
        <DictateButton onText={(heard) => setText((typed) => `${typed} ${heard}`.trimStart())} onProblem={setProblem} />
        <Button variant="primary" disabled={!text.trim()} onClick={submit}>
          <SendHorizontal /> Send
        </Button>
      </div>
    </div>
  );
}
