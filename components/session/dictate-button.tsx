"use client";

import { Mic, MicOff } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from "react";
import { Button } from "@/components/ui";

/** The part of the Web Speech API used here, which TypeScript's DOM types leave out. */
interface Recognition {
  lang: string;
  continuous: boolean;
  onresult: (event: { resultIndex: number; results: SpeechRecognitionResultList }) => void;
  onerror: (event: { error: string }) => void;
  onend: () => void;
  start(): void;
  stop(): void;
}
type Recognizer = new () => Recognition;

function findRecognizer(): Recognizer | undefined {
  const browser = window as { SpeechRecognition?: Recognizer; webkitSpeechRecognition?: Recognizer };
  return browser.SpeechRecognition ?? browser.webkitSpeechRecognition;
}
const neverChanges = () => (): void => {};

const PROBLEMS: Record<string, string> = {
  "not-allowed": "Allow this site to use the microphone, then try again.",
  "audio-capture": "No microphone was found.",
  "no-speech": "No speech was heard.",
  network: "The browser could not reach its speech service.",
};

type DictateProps = { onText: (text: string) => void; onProblem: (problem: string | null) => void };

/** Nothing at all in a browser without speech recognition. */
export function DictateButton({ onText, onProblem }: DictateProps): ReactNode {
  const Recognizer = useSyncExternalStore(neverChanges, findRecognizer, () => undefined);
  const current = useRef<Recognition>(null);
  const [listening, setListening] = useState(false);
  useEffect(() => () => current.current?.stop(), []);
  if (!Recognizer) return null;

  const start = (): void => {
    const recognition = new Recognizer();
    recognition.lang = navigator.language;
    recognition.continuous = true;
    recognition.onresult = ({ results, resultIndex }) => {
      for (const result of Array.from(results).slice(resultIndex)) onText(result[0]?.transcript.trim() ?? "");
    };
    recognition.onerror = ({ error }) => onProblem(PROBLEMS[error] ?? `Dictation stopped: ${error}.`);
    recognition.onend = () => setListening(false);
    onProblem(null);
    setListening(true);
    current.current = recognition;
    recognition.start();
  };
  return (
    <Button
      variant={listening ? "danger" : "ghost"}
      size="icon"
      aria-label="Dictate"
      aria-pressed={listening}
      onClick={listening ? () => current.current?.stop() : start}
    >
      {listening ? <MicOff /> : <Mic />}
    </Button>
  );
}
