import type { TimelineEvent } from "../../../lib/contracts/evidence";

/** What a page sends, as JSON. Times are ms since the epoch. */
export type PageBatch = { events: TimelineEvent[]; dropped: number; passwords: string[] };

/**
 * Runs in every document before the page's own scripts. It is sent as source text, so it can use nothing from outside
 * itself. It only observes: no function of the page or the browser is replaced.
 */
export function watchPage({ binding, capacity }: { binding: string; capacity: number }): void {
  const STATES = ["class", "hidden", "disabled", "open", "inert", "aria-busy", "aria-expanded", "aria-hidden", "style"];
  const IGNORED = /^(?:head|script|style|link|meta|title|noscript)$/;
  const PLAIN_NAME = /^[a-z_][\w-]{0,60}$/i;
  const [TEXT_LENGTH, SEND_EVERY_MS] = [80, 500];

  // Taken now, because a test may install a fake clock and a page may replace any of them.
  const globals = window as unknown as Record<string | symbol, unknown>;
  const [origin, elapsed] = [performance.timeOrigin, performance.now.bind(performance)];
  const [later, listen, stringify] = [setTimeout.bind(window), addEventListener.bind(window), JSON.stringify];

  let batch: PageBatch = { events: [], dropped: 0, passwords: [] };
  let [sentAt, isScheduled, url] = [-Infinity, false, "about:blank"];

  function take(): string {
    const excess = Math.max(0, batch.events.length - capacity);
    const json = stringify({ ...batch, events: batch.events.slice(excess), dropped: batch.dropped + excess });
    batch = { events: [], dropped: 0, passwords: [] };
    return json;
  }

  function send(): void {
    const deliver = globals[binding] as ((json: string) => Promise<void>) | undefined;
    isScheduled = false;
    if (!deliver || batch.events.length + batch.passwords.length === 0) return;
    deliver(take()).catch(() => {});
    sentAt = elapsed();
  }

  /**
   * Each message costs the test a millisecond or two, so a page gathers its events and sends the rest as it leaves.
   * A frame or pop-up can vanish without that chance, so it sends at once unless it is busy.
   */
  function sendSoon(): void {
    if (batch.events.length >= 2 * capacity) batch.dropped += batch.events.splice(0, capacity).length;
    if (isScheduled) return;
    // Not sooner: the browser waits for these when it navigates, and every test begins by leaving an empty page.
    listen("pagehide", send, true);
    listen("beforeunload", send, true);
    if ((window !== top || opener) && elapsed() - sentAt >= SEND_EVERY_MS) return send();
    isScheduled = true;
    later(send, SEND_EVERY_MS);
  }

  function noteAddress(): void {
    if (location.href === url) return;
    url = location.href;
    batch.events.push({ timestamp: origin + elapsed(), type: "navigation", url: url.slice(0, 500) });
    sendSoon();
  }

  function ownSelector(element: Element): string | undefined {
    const testId = element.getAttribute("data-testid");
    if (testId) return `[data-testid=${stringify(testId.slice(0, 80))}]`;
    const id = element.getAttribute("id") ?? "";
    if (PLAIN_NAME.test(id)) return `#${id}`;
    const names = Array.from(element.classList).filter((name) => PLAIN_NAME.test(name));
    if (names.length > 0) return `.${names.slice(0, 2).join(".")}`;
    const role = element.getAttribute("role") ?? "";
    return PLAIN_NAME.test(role) ? `[role="${role}"]` : undefined;
  }

  function selectorOf(element: Element, parent: Node | null): string {
    const prefix = parent instanceof Element ? `${ownSelector(parent) ?? parent.localName} > ` : "";
    return ownSelector(element) ?? prefix + element.localName;
  }

  /** Reads only the first few nodes, however large the element is. */
  function textOf(element: Element): string | undefined {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let text = "";
    for (let left = 30; left > 0 && text.length < TEXT_LENGTH && walker.nextNode(); left -= 1) {
      const { nodeValue, parentElement } = walker.currentNode;
      if (!IGNORED.test(parentElement?.localName ?? "")) text = `${text} ${nodeValue?.slice(0, 400).trim()}`.trim();
    }
    return text.replace(/\s+/g, " ").slice(0, TEXT_LENGTH) || undefined;
  }

  function record(mutation: MutationRecord, timestamp: number): void {
    const { type, target, attributeName, oldValue } = mutation;
    const element = target instanceof Element ? target : target.parentElement;
    if (element && IGNORED.test(element.localName)) return;
    const push = (change: "added" | "removed" | "attribute" | "text", selector: string, text?: string): number =>
      batch.events.push({ timestamp, type: "dom", change, selector, text });

    if (element && attributeName) {
      const value = element.getAttribute(attributeName);
      const isUndisplayed = (style: string | null): boolean => /display:\s*none/.test(style ?? "");
      if (attributeName === "style" ? isUndisplayed(value) === isUndisplayed(oldValue) : value === oldValue) return;
      const text = value === null ? `no ${attributeName}` : `${attributeName}="${value.slice(0, TEXT_LENGTH)}"`;
      push("attribute", selectorOf(element, element.parentNode), text);
      return;
    }
    let hasNewText = type === "characterData";
    for (const change of ["removed", "added"] as const) {
      for (const node of mutation[`${change}Nodes`]) {
        if (!(node instanceof Element)) hasNewText ||= node instanceof Text && node.data.trim() !== "";
        else if (!IGNORED.test(node.localName)) push(change, selectorOf(node, target), textOf(node));
        if (change === "added" && node instanceof Element && node.shadowRoot) watch(node.shadowRoot);
      }
    }
    if (element && hasNewText) push("text", selectorOf(element, element.parentNode), textOf(element));
  }

  const observer = new MutationObserver((mutations) => {
    const timestamp = origin + elapsed();
    const excess = Math.max(0, mutations.length - capacity);
    batch.dropped += excess;
    try {
      for (const mutation of mutations.slice(excess)) record(mutation, timestamp);
    } catch {
      // An error here would reach the page's own error handlers, and through them the test.
    }
    noteAddress();
    sendSoon();
  });

  function watch(root: Node): void {
    const options = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
    observer.observe(root, { ...options, attributeFilter: STATES });
  }

  // While the document is being parsed, every element of it would count as added.
  if (document.readyState !== "loading") watch(document);
  else document.addEventListener("readystatechange", () => watch(document), { once: true });

  new PerformanceObserver((list) => {
    for (const { name, entryType, startTime } of list.getEntries()) {
      batch.events.push({ timestamp: origin + startTime, type: "paint", name: name || entryType });
    }
    sendSoon();
  }).observe({
    entryTypes: ["paint", "largest-contentful-paint"].filter((type) =>
      PerformanceObserver.supportedEntryTypes.includes(type),
    ),
  });

  const notePassword = ({ target }: Event): void => {
    if (!(target instanceof HTMLInputElement) || target.type !== "password") return;
    batch.passwords.push(target.value);
    sendSoon();
  };
  addEventListener("input", notePassword, true);
  addEventListener("popstate", noteAddress);
  (globals.navigation as EventTarget | undefined)?.addEventListener?.("currententrychange", noteAddress);
  globals[Symbol.for(binding)] = take;
  noteAddress();
}
