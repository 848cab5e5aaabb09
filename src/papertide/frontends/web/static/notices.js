// The line at the foot of the window that says what happened.

const region = document.getElementById("notices");
const LINGER = 6000;
const READ_AT_A_GLANCE = 140;
let timer;

const close = () => region.replaceChildren();

function fade() {
  if (region.matches(":hover, :focus-within")) timer = setTimeout(fade, LINGER);
  else close();
}

/** Show a notice that the server made. Only the short confirmation of a click fades by itself. */
export function show(notice) {
  if (!notice) return;
  clearTimeout(timer);
  if (notice.matches(".brief") && notice.firstElementChild.textContent.length <= READ_AT_A_GLANCE) {
    timer = setTimeout(fade, LINGER);
  } else {
    notice.append(Object.assign(document.createElement("button"), { textContent: "Close", onclick: close }));
  }
  region.replaceChildren(notice);
}

export function showFailure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice failure" });
  notice.append(Object.assign(document.createElement("p"), { textContent: text }));
  show(notice);
}

show(region.firstElementChild);
