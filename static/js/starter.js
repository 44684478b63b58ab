// Once dismissed, the notice about the starter model stays away in this browser.

const KEY = "starter-known";
const apply = () => document.documentElement.classList.toggle(KEY, KEY in localStorage);

apply();
document.addEventListener("click", ({ target }) => {
  if (!target.closest(".starter [data-dismiss]")) return;
  localStorage.setItem(KEY, "true");
  apply();
  document.getElementById("scroller").focus();
});
