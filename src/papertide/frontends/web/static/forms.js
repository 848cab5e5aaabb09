// Forms are sent in the background. The server answers with the page as it now is.
import { handOver, settle, valuesOf } from "./drafts.js";
import { update } from "./live.js";
import { show, showFailure } from "./notices.js";

const { reader } = document.body.dataset;
const underWay = new Set();
let queue = Promise.resolve();

/** In the order of the clicks, so that "undo" always follows what it is meant for. */
function inTurn(work) {
  queue = queue.then(work).catch(() => {
    showFailure("Papertide did not answer, so that was not saved. Is it still running?");
  });
  return queue;
}

/** The numbers in a reply are those of one day, so a page with a reply does not turn to a newer. */
function pageToReturnTo() {
  const box = document.getElementById("feedback");
  return new URL(box?.value ? box.form.dataset.page : location.href, location.href);
}

async function send(action, body, form, values, submitter) {
  const here = pageToReturnTo();
  const response = await fetch(action, { method: "POST", body, referrer: here.href });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const notice = page.querySelector(".notice");
  const isRefused = notice?.matches(".failure");
  if (!response.redirected) return showFailure(page.querySelector(".lead, body").textContent);
  if (new URL(response.url).pathname !== here.pathname) {
    handOver(form);
    return location.assign(response.url);
  }
  if (!isRefused && settle(form, values)) clear(form, page, submitter);
  // Learning from the change may still be under way, and then the reply is its progress.
  if (response.status === 202) return location.assign(response.url);
  if (page.body.dataset.reader === reader) update(page);
  show(notice);
}

function clear(form, page, submitter) {
  // What was not understood of a reply stays in its box, to be corrected.
  const box = form.querySelector("#feedback");
  if (box) box.defaultValue = page.getElementById("feedback")?.value ?? "";
  form.reset();
  const details = (submitter ?? form).closest("[data-closes]");
  if (details) {
    details.querySelector("summary").focus();
    details.open = false;
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-quick]") || submitter?.matches("[data-leaves]")) return handOver(form);
  event.preventDefault();
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const bodyWith = (button) => new URLSearchParams(new FormData(form, button));
  if (submitter?.matches("[data-latest]")) {
    // What it stands for is known only once the clicks before it are answered.
    return inTurn(() => send(action, bodyWith(document.getElementById(submitter.id)), form, {}));
  }
  const [body, values] = [bodyWith(submitter), valuesOf(form)];
  const request = `${action} ${body}`;
  if (underWay.has(request)) return;
  underWay.add(request);
  inTurn(() => send(action, body, form, values, submitter)).then(() => underWay.delete(request));
});

// The second click of a double click would undo the first, or hit what has moved into its place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form) event.preventDefault();
});

// The place within a page never reaches the server, but a redirect inherits it.
for (const form of document.querySelectorAll("[data-keeps-place]")) form.action += location.hash;

// Opening a paper, with either button, is a weak reading signal.
const opened = new Set();
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, (event) => {
    const paper = event.target.closest("a[data-opens]")?.dataset.opens;
    if (!paper || event.button > 1 || opened.has(paper)) return;
    opened.add(paper);
    const headers = { "Content-Type": "application/json", "Papertide-Reader": encodeURIComponent(reader) };
    inTurn(() => fetch("/api/open", { method: "POST", headers, body: JSON.stringify({ paper }) }));
  });
}
