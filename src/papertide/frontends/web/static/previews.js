// Shows what a mention leads to beside it, so that the reader keeps their place.
const GAP = 6;
const LINGER_MS = 200;
const box = Object.assign(document.createElement("div"), { className: "preview", hidden: true });
box.setAttribute("role", "tooltip");
document.body.append(box);
let shown = null;
let leaving = 0;
let isTouch = false;

function show(link) {
  clearTimeout(leaving);
  const target = document.getElementById(link.hash.slice(1));
  if (link === shown || !target) return;
  // The browser's own tip serves only where scripts are off.
  link.removeAttribute("title");
  const copy = document.createElement("div");
  copy.append(...target.cloneNode(true).childNodes);
  for (const element of copy.querySelectorAll("[id]")) element.removeAttribute("id");
  const jump = Object.assign(document.createElement("a"), { href: link.hash, textContent: "Go to it" });
  box.replaceChildren(copy, ...(isTouch ? [jump] : []));
  box.hidden = false;
  shown = link;
  place(link.getClientRects()[0]);
}

function place({ left, top, bottom }) {
  const below = innerHeight - bottom;
  const isBelow = below > top;
  box.style.maxHeight = `${Math.max(below, top) - 3 * GAP}px`;
  box.style.top = isBelow ? `${bottom + GAP}px` : "auto";
  box.style.bottom = isBelow ? "auto" : `${innerHeight - top + GAP}px`;
  const rightmost = document.documentElement.clientWidth - box.offsetWidth - GAP;
  box.style.left = `${Math.max(GAP, Math.min(left, rightmost))}px`;
}

function hide() {
  box.hidden = true;
  shown = null;
}

const mentionAt = (event) => (box.contains(event.target) ? null : event.target.closest("a.mention"));

addEventListener("pointerover", (event) => {
  isTouch = event.pointerType === "touch";
  if (isTouch) return;
  clearTimeout(leaving);
  const link = mentionAt(event);
  if (link) show(link);
  else if (shown && !box.contains(event.target)) leaving = setTimeout(hide, LINGER_MS);
});
addEventListener("focusin", (event) => {
  const link = mentionAt(event);
  if (link?.matches(":focus-visible")) show(link);
  else if (!link && !box.contains(event.target)) hide();
});
addEventListener("click", (event) => {
  const link = mentionAt(event);
  // A finger cannot hover, so its first tap previews and its second follows.
  if (isTouch && link && link !== shown) {
    event.preventDefault();
    show(link);
  } else if (!box.contains(event.target) || event.target.closest("a")) hide();
});
addEventListener("keydown", (event) => event.key === "Escape" && hide());
addEventListener("wheel", (event) => box.contains(event.target) || hide(), { passive: true });
addEventListener("touchmove", (event) => box.contains(event.target) || hide(), { passive: true });
