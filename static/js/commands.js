// The menu of slash commands. The server runs them, and answers /clear and /help with an event.

import { isComposing } from "./sending.js";

const box = document.getElementById("draft");
const menu = document.getElementById("commands");
const offered = () => [...menu.children].filter((option) => !option.hidden);
const selected = () => menu.querySelector("[aria-selected=true]");

function select(option) {
  for (const each of menu.children) each.ariaSelected = each === option;
  menu.hidden = !option;
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

function choose(option) {
  box.value = option.dataset.text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  select(null);
}

box.addEventListener("input", () => {
  const typed = box.value.slice(0, 20).toLowerCase();
  for (const option of menu.children) {
    option.hidden = !typed || !option.dataset.text.trim().startsWith(typed);
  }
  select(offered()[0]);
});
box.addEventListener("blur", () => select(null));

box.addEventListener("keydown", (event) => {
  if (menu.hidden || isComposing(event) || event.shiftKey) return;
  const options = offered();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const whole = box.value.toLowerCase() === selected().dataset.text.trim();
  if (step) select(options.at((options.indexOf(selected()) + step) % options.length));
  else if (event.key === "Tab" || (event.key === "Enter" && !whole)) choose(selected());
  else if (event.key === "Escape") select(null);
  else return;
  event.preventDefault();
}, { capture: true });

menu.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
menu.addEventListener("click", ({ target }) => choose(target.closest("li") ?? selected()));

document.addEventListener("command", ({ detail }) => {
  document.querySelector(`[data-command="${detail.name}"]`).click();
});
