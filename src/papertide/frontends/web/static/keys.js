// Keys press what the page offers: data-key within the current paper, data-page-key anywhere.

const SETTING = "papertide-keys";
const toggle = document.getElementById("keys-on");
const areOn = () => localStorage.getItem(SETTING) !== "off";

if (toggle) {
  toggle.checked = areOn();
  toggle.addEventListener("change", () => localStorage.setItem(SETTING, toggle.checked ? "on" : "off"));
}

function move(step) {
  const entries = [...document.querySelectorAll(".entry")];
  const current = entries.indexOf(document.activeElement.closest(".entry"));
  const inSight = entries.find((entry) => entry.getBoundingClientRect().top >= 0);
  const next = current < 0 ? inSight : entries[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function press(key) {
  const named = (attribute) => `[${attribute}="${CSS.escape(key)}"]`;
  const control =
    document.activeElement.closest(".entry")?.querySelector(named("data-key")) ??
    document.querySelector(named("data-page-key"));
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
      target.form.requestSubmit();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || !areOn()) return;
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (!event.repeat && press(key)) event.preventDefault();
});
