// The line at the foot of the window that says what happened.

const region = document.getElementById("notices");
const LINGER = 6000;
let timer;

function button(label, press) {
  const made = Object.assign(document.createElement("button"), { textContent: label });
  made.addEventListener("click", press);
  return made;
}

/** Show a notice that the server made. A failure, an answer or a long one stays until it is closed. */
export function show(notice, { undo } = {}) {
  clearTimeout(timer);
  if (!notice) return;
  const close = () => region.replaceChildren();
  const words = document.createElement("div");
  words.append(...notice.children);
  const mayChangeNothing = notice.matches(".failure, .answer");
  const stays = mayChangeNothing || words.textContent.length > 220;
  notice.replaceChildren(words);
  if (undo && !mayChangeNothing) notice.append(button("Undo", undo));
  if (stays) notice.append(button("Close", close));
  else timer = setTimeout(close, LINGER);
  region.replaceChildren(notice);
}

export function showFailure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice failure" });
  notice.append(Object.assign(document.createElement("p"), { textContent: text }));
  show(notice);
}

show(region.firstElementChild);
