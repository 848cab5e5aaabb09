// Keys press what the page offers: data-key within the current paper, data-page-key anywhere.

const SETTING = "papertide-keys";
const toggle = document.getElementById("keys-on");
const areOn = () => localStorage.getItem(SETTING) !== "off";

if (toggle) {
  toggle.checked = areOn();
  document.addEventListener("change", ({ target }) => {
    if (target.id === toggle.id) localStorage.setItem(SETTING, target.checked ? "on" : "off");
  });
}

/** So many pixels of a paper must be in the window for a key to act on it. */
const IN_SIGHT = 60;

function isInSight(entry) {
  const { top, bottom } = entry.getBoundingClientRect();
  return bottom >= IN_SIGHT && top <= innerHeight - IN_SIGHT;
}

/** The paper with the focus, unless the reader has scrolled away from it. */
function currentEntry() {
  const entry = document.activeElement.closest(".entry");
  return entry && isInSight(entry) ? entry : null;
}

function move(step) {
  const entries = [...document.querySelectorAll(".entry")];
  const current = entries.indexOf(currentEntry());
  const firstWhole = entries.find((entry) => entry.getBoundingClientRect().top >= 0);
  const next = current < 0 ? (firstWhole ?? entries.at(-1)) : entries[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function press(key) {
  const named = (attribute) => `[${attribute}="${CSS.escape(key)}"]`;
  const control =
    currentEntry()?.querySelector(named("data-key")) ?? document.querySelector(named("data-page-key"));
  if (control?.matches("input, textarea")) control.focus();
  else control?.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && !event.shiftKey && target.matches("[data-sends]")) {
      event.preventDefault();
      if (!event.repeat) target.form.requestSubmit();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || !areOn()) return;
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (!event.repeat && press(key)) event.preventDefault();
});
