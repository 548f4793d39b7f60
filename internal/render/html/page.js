"use strict";
const detail = document.getElementById("detail");
const filter = document.getElementById("filter");
const links = [...document.querySelectorAll("#list a")];
const templates = new Map([...document.querySelectorAll("template")].map((t) => [t.dataset.id, t]));
let current;

function show(link) {
  if (!link || link === current) return;
  if (current) {
    current.removeAttribute("aria-current");
    current.tabIndex = -1;
  }
  current = link;
  link.setAttribute("aria-current", "true");
  link.tabIndex = 0;
  link.scrollIntoView({ block: "nearest" });
  detail.replaceChildren(templates.get(link.dataset.id).content.cloneNode(true));
  detail.scrollTop = 0;
}

const unescaped = (hash) => new URLSearchParams(hash).toString();

function showAddressed() {
  show(links.find((link) => unescaped(link.hash) === unescaped(location.hash)) ?? current ?? links[0]);
}

function move(by) {
  const visible = links.filter((link) => !link.hidden);
  const next = visible[Math.max(0, Math.min(visible.length - 1, visible.indexOf(document.activeElement) + by))];
  if (!next) return;
  show(next);
  next.focus();
  history.replaceState(null, "", next.hash);
}

filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const link of links) {
    const text = (link.dataset.id + " " + link.textContent).toLowerCase();
    link.hidden = !words.every((word) => text.includes(word));
  }
  for (const section of document.querySelectorAll("#list section")) {
    section.hidden = !section.querySelector("a:not([hidden])");
  }
  document.getElementById("none").hidden = links.some((link) => !link.hidden);
});

addEventListener("keydown", (event) => {
  const inList = event.target.closest("nav");
  if (event.key === "/" && event.target !== filter) filter.focus();
  else if (inList && event.key === "ArrowDown") move(1);
  else if (inList && event.key === "ArrowUp") move(-1);
  else return;
  event.preventDefault();
});

function say(event) {
  const text = event.target.closest(".map") && (event.target.dataset.say ?? (event.target.matches(".area") && event.target.ariaLabel));
  if (text) detail.querySelector(".readout").textContent = text;
}
detail.addEventListener("pointerover", say);
detail.addEventListener("focusin", say);

detail.addEventListener("change", (event) => {
  detail.querySelectorAll(".map").forEach((map, i) => (map.hidden = i !== event.target.selectedIndex));
});

detail.addEventListener("click", (event) => {
  const numbers = event.target.dataset.marks?.split(" ");
  if (!numbers) return;
  for (const mark of detail.querySelectorAll("details")) mark.open = numbers.includes(mark.dataset.mark);
  detail.querySelector("details[open] summary").focus();
});

addEventListener("hashchange", showAddressed);
showAddressed();
