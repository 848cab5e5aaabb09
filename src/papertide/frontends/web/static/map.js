// A paper's map: choosing a node to see what it is. The server has drawn and listed them all.
import { bringIntoView, uncrowd, viewport } from "./map_view.js";

const nodes = [...viewport.querySelectorAll(".node")];
const lines = [...viewport.querySelectorAll("line")];
const panel = document.querySelector(".chosen");
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let chosen = nodes[0];

/** Dim all but this node and those that a citation joins it to. The centre dims nothing. */
function highlight(node) {
  const near = new Set([node]);
  for (const line of lines) {
    const ends = [nodes[line.dataset.from], nodes[line.dataset.to]];
    const isNear = node !== nodes[0] && ends.includes(node);
    line.classList.toggle("near", isNear);
    if (isNear) ends.forEach((end) => near.add(end));
  }
  nodes.forEach((each) => each.classList.toggle("near", near.has(each)));
  viewport.classList.toggle("has-focus", node !== nodes[0]);
}

function choose(node) {
  chosen = node;
  for (const each of nodes) {
    each.tabIndex = each === node ? 0 : -1;
    each.ariaCurrent = each === node ? "true" : null;
  }
  const about = document.querySelector(node.getAttribute("href")).cloneNode(true);
  about.removeAttribute("id");
  panel.replaceChildren(about);
  highlight(node);
  uncrowd();
  // Going back from another map then finds this node chosen.
  const place = node === nodes[0] ? "" : `#at=${encodeURIComponent(node.dataset.id)}`;
  history.replaceState(null, "", location.pathname + location.search + place);
}

function middleOf(node) {
  const { x, y, width, height } = node.querySelector(".dot").getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The nearest node in a direction. One that lies off to the side counts as further away. */
function nextTowards([dx, dy]) {
  const [x, y] = middleOf(chosen);
  const distance = (node) => {
    const [right, down] = middleOf(node).map((value, axis) => value - [x, y][axis]);
    const ahead = right * dx + down * dy;
    return ahead > 1 ? ahead + 2 * Math.abs(right * dy + down * dx) : Infinity;
  };
  return nodes.reduce((best, node) => (distance(node) < distance(best) ? node : best), chosen);
}

const nodeAt = (event) => event.target.closest(".node");
const centreOnChosen = () => panel.querySelector("[data-centres]")?.click();

viewport.addEventListener("click", (event) => {
  if (event.defaultPrevented) return; // It ended a drag.
  event.preventDefault();
  choose(nodeAt(event) ?? nodes[0]);
});
viewport.addEventListener("dblclick", centreOnChosen);
viewport.addEventListener("pointerover", (event) => {
  if (event.pointerType === "mouse") highlight(nodeAt(event) ?? chosen);
});
viewport.addEventListener("pointerleave", () => highlight(chosen));
viewport.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in DIRECTIONS) choose(nextTowards(DIRECTIONS[event.key]));
  else if (event.key === "Escape") choose(nodes[0]);
  else if (event.key === "Enter") centreOnChosen();
  else return;
  event.preventDefault();
  chosen.focus();
});

const back = document.querySelector("[data-back]");
const { referrer } = document;
back.hidden = !referrer.startsWith(`${location.origin}/graph/`) || referrer === location.href.split("#")[0];
back.addEventListener("click", () => history.back());

const wanted = new URLSearchParams(location.hash.slice(1)).get("at");
const place = wanted ? "" : location.hash;
choose(nodes.find((node) => node.dataset.id === wanted) ?? nodes[0]);
bringIntoView(chosen);
if (place) history.replaceState(null, "", place);
