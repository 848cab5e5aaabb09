// The parts of a page that changed (those marked data-live) replace the old ones.
import { restore } from "./drafts.js";

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];
const served = new Map(liveParts(document).map((part) => [part.id, part.outerHTML]));

export function update(page) {
  const focused = document.activeElement;
  const around = focused.closest("[data-live]");
  const opened = [...document.querySelectorAll("details[open][id]")].map((each) => each.id);
  replaceParts(page);
  opened.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  restore();
  if (!focused.isConnected) refocus(focused, around);
}

function replaceParts(page) {
  const parts = liveParts(page);
  if (parts.some((part) => !document.getElementById(part.id))) {
    parts.forEach((part) => served.set(part.id, part.outerHTML));
    document.querySelector("main").replaceWith(page.querySelector("main"));
    return;
  }
  for (const old of liveParts(document)) {
    const part = page.getElementById(old.id);
    if (!part) old.remove();
    else if (served.get(part.id) !== part.outerHTML) {
      served.set(part.id, part.outerHTML);
      old.replaceWith(part);
    }
  }
}

function refocus(focused, around) {
  // In another list the same place has another paper, which the next key must not hit.
  const isSame = document.getElementById(around?.id)?.dataset.paper === around?.dataset.paper;
  const ids = isSame ? [focused.id, around?.id, "main"] : ["main"];
  const target = ids.map((id) => document.getElementById(id)).find(Boolean);
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (target.id === focused.id && focused.selectionStart != null) {
    target.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}
