export type LivePage = { html: string; exists: Record<string, boolean> };

/** Runs in the page, sent as source text. Gives its HTML without scripts, with styles and typed values inside. */
export function snapshotPage({ selectors, maxLength }: { selectors: string[]; maxLength: number }): LivePage {
  const exists: Record<string, boolean> = {};
  for (const selector of selectors) {
    try {
      exists[selector] = document.querySelector(selector) !== null;
    } catch {
      // It is one of Playwright's own kinds of selector.
    }
  }

  // A copy in a document without a window loads no image and constructs no custom element.
  const copy = document.implementation.createHTMLDocument("").importNode(document.documentElement, true);
  const pairs = <Kind extends Element>(selector: string): [Kind, Element | undefined][] => {
    const copies = copy.querySelectorAll(selector);
    return Array.from(document.querySelectorAll<Kind>(selector), (live, index) => [live, copies[index]]);
  };

  for (const [live, input] of pairs<HTMLInputElement>("input")) {
    if (live.value) input?.setAttribute("value", live.type === "password" ? "[masked]" : live.value);
    input?.toggleAttribute("checked", live.checked);
  }
  let room = maxLength / 3;
  for (const [{ sheet }, holder] of pairs<HTMLStyleElement>("style, link[rel=stylesheet]")) {
    const style = copy.ownerDocument.createElement("style");
    try {
      const css = Array.from(sheet?.cssRules ?? [], (rule) => rule.cssText).join("\n");
      if (css.length <= room) style.textContent = css;
      room -= style.textContent.length;
    } catch {
      // The rules of another origin's style sheet cannot be read.
    }
    holder?.replaceWith(style);
  }
  for (const element of copy.querySelectorAll("script, noscript, link, base, meta[http-equiv]")) element.remove();
  return { html: ((document.doctype ? "<!DOCTYPE html>" : "") + copy.outerHTML).slice(0, maxLength + 1), exists };
}
