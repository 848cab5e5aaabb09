// Panning and zooming a map. To pan is to scroll, and to zoom is to draw the map larger.
export const viewport = document.querySelector(".viewport");
const [years, chart] = viewport.children;
const [WIDTH, HEIGHT] = ["width", "height"].map((name) => Number(chart.getAttribute(name)));
const LARGEST = 3;
const [RIGHT, LEFT, BYLINE_DROP] = [1, -1, 13];
const PLACINGS = [[RIGHT, false], [LEFT, false], [RIGHT, true], [LEFT, true]];
/** A map that would have to shrink more than this to fit opens at its full size. */
const LEAST_AT_FIRST = 0.9;
const DRAG_PIXELS = 4;
let scale = 1;

const fitting = () => viewport.clientWidth / WIDTH;
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Put each label, or just its byline, on a side where it has room. The chosen node's comes first. */
export function uncrowd() {
  const nodes = [...chart.querySelectorAll(".node")];
  nodes.sort((a, b) => Boolean(b.ariaCurrent) - Boolean(a.ariaCurrent));
  const frame = chart.getBoundingClientRect();
  const dots = nodes.map((node) => node.querySelector(".dot").getBoundingClientRect());
  const taken = [];
  nodes.forEach((node, place) => {
    const name = node.querySelector(".name");
    const shift = name.transform.baseVal.getItem(0);
    const isPlaced = PLACINGS.some(([side, isBrief]) => {
      name.classList.toggle("brief", isBrief);
      shift.setTranslate(side * Math.abs(shift.matrix.e), isBrief ? -BYLINE_DROP : 0);
      name.setAttribute("text-anchor", side > 0 ? "start" : "end");
      const box = name.getBoundingClientRect();
      const obstacles = [...taken, ...dots.toSpliced(place, 1)];
      const isInside = box.left >= frame.left && box.right <= frame.right;
      return isInside && !obstacles.some((other) => overlap(box, other)) && taken.push(box);
    });
    name.classList.toggle("crowded", !isPlaced);
  });
  for (const year of years.querySelectorAll("text")) {
    const room = year.parentNode.width.baseVal.value;
    year.style.visibility = year.getComputedTextLength() > room ? "hidden" : "";
  }
}

/** The point of the map that is at (x, y) of the window stays there. */
function zoom(factor, x, y) {
  const frame = viewport.getBoundingClientRect();
  [x, y] = [x ?? frame.x + frame.width / 2, y ?? frame.y + frame.height / 2];
  const before = chart.getBoundingClientRect();
  scale = Math.max(Math.min(scale * factor, LARGEST), fitting());
  years.style.width = chart.style.width = `${WIDTH * scale}px`;
  chart.style.height = `${HEIGHT * Math.max(scale / Math.max(fitting(), 1), 1)}px`;
  const after = chart.getBoundingClientRect();
  viewport.scrollBy(
    after.x + ((x - before.x) * after.width) / before.width - x,
    after.y + ((y - before.y) * after.height) / before.height - y,
  );
  uncrowd();
}

for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom(button.dataset.zoom));
}
viewport.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4, 0: 0 }[key];
  if (factor !== undefined && !ctrlKey && !metaKey) zoom(factor);
});
// A pinch on a touchpad comes as the wheel with Ctrl. The wheel alone goes on scrolling.
viewport.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoom(Math.exp(-Math.max(Math.min(event.deltaY, 30), -30) / 100), event.clientX, event.clientY);
});

let span = 0;
for (const type of ["touchstart", "touchmove"]) {
  viewport.addEventListener(type, ({ touches: [a, b] }) => {
    const now = b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
    if (now && span && type === "touchmove") {
      zoom(now / span, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
    }
    span = now;
  }, { passive: true });
}

let dragged = 0;
viewport.addEventListener("pointerdown", () => (dragged = 0));
viewport.addEventListener("dragstart", (event) => event.preventDefault());
chart.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
  if (pointerType !== "mouse" || buttons !== 1) return;
  dragged += Math.hypot(movementX, movementY);
  viewport.scrollBy(-movementX, -movementY);
});
viewport.addEventListener("click", (event) => dragged > DRAG_PIXELS && event.preventDefault());

/** Scroll the map, and not the page, so that a node and its label are in the middle. */
export function bringIntoView(node) {
  const [box, frame] = [node, viewport].map((each) => each.getBoundingClientRect());
  const [x, y] = [box.left + box.right - frame.left - frame.right, box.top + box.bottom - frame.top - frame.bottom];
  viewport.scrollBy(x / 2, y / 2);
}

viewport.style.height = `${viewport.scrollHeight + 2}px`;
zoom(fitting() < LEAST_AT_FIRST ? 1 : 0);
let width = innerWidth;
addEventListener("resize", () => {
  // A phone's window changes its height whenever the address bar slides away.
  if (width !== innerWidth) zoom(1);
  width = innerWidth;
});
