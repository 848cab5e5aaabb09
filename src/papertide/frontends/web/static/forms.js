// Forms are sent in the background. The server answers with the page as it now is, and the parts
// of it that changed (those marked data-live) replace the old ones.
import { show, showFailure } from "./notices.js";

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];
const served = new Map(liveParts(document).map((part) => [part.id, part.outerHTML]));
const NOT_IN_THE_LOG = /\/do\/(undo|mark|note)/;
let queue = Promise.resolve();

/** In the order of the clicks, so that "undo" always follows what it is meant for. */
function inTurn(work) {
  queue = queue.then(work).catch(() => {
    showFailure("Papertide did not answer, so that was not saved. Is it still running?");
  });
}

async function send(action, body, form) {
  const response = await fetch(action, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const notice = page.querySelector(".notice");
  const hasMoved = new URL(response.url).pathname !== location.pathname;
  if (hasMoved || response.status === 202) {
    if (!response.redirected) return showFailure(page.querySelector(".lead, body").textContent);
    return location.assign(response.url);
  }
  if (!notice?.matches(".failure")) {
    // What was not understood of a reply stays in its box, to be corrected.
    const box = form?.querySelector("#feedback");
    if (box) box.defaultValue = page.getElementById("feedback")?.value ?? "";
    form?.reset();
    finish(form?.closest("[data-closes]"));
  }
  update(page);
  const undo = () => inTurn(() => send("/do/undo", new URLSearchParams()));
  show(notice, NOT_IN_THE_LOG.test(action) ? {} : { undo });
}

function finish(details) {
  if (!details) return;
  details.querySelector("summary").focus();
  details.open = false;
}

function update(page) {
  const focused = document.activeElement;
  const around = focused.closest("[data-live]");
  const opened = [...document.querySelectorAll("details[open][id]")].map((each) => each.id);
  const parts = liveParts(page);
  if (parts.some((part) => !document.getElementById(part.id))) {
    parts.forEach((part) => served.set(part.id, part.outerHTML));
    document.querySelector("main").replaceWith(page.querySelector("main"));
  } else {
    for (const old of liveParts(document)) {
      const part = page.getElementById(old.id);
      if (!part) old.remove();
      else if (served.get(part.id) !== part.outerHTML) {
        served.set(part.id, part.outerHTML);
        old.replaceWith(part);
      }
    }
  }
  opened.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  if (!focused.isConnected) {
    const next = [focused.id, around?.id, "main"].map((id) => document.getElementById(id));
    const target = next.find(Boolean);
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-quick]") || submitter?.matches("[data-leaves]")) return;
  event.preventDefault();
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, submitter));
  inTurn(() => send(action, body, form));
});

// A form that is refused comes back as a new page, which must not cost the reader their words.
for (const field of document.querySelectorAll("[data-keeps] :is(textarea, input:not([type=file]))")) {
  if (document.querySelector(".notice.failure")) field.value = sessionStorage.getItem(field.id) ?? "";
  if (field.value) field.closest("details")?.setAttribute("open", "");
  field.form.addEventListener("submit", () => sessionStorage.setItem(field.id, field.value));
}

// Opening a paper, with either button, is a weak reading signal.
const opened = new Set();
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, (event) => {
    const paper = event.target.closest("a[data-opens]")?.dataset.opens;
    if (!paper || event.button > 1 || opened.has(paper)) return;
    opened.add(paper);
    const headers = { "Content-Type": "application/json" };
    inTurn(() => fetch("/api/open", { method: "POST", headers, body: JSON.stringify({ paper }) }));
  });
}
