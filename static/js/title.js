document.addEventListener("redrawn", () => {
  document.title = `${document.querySelector("#chat-header h1").textContent} · Longthread`;
});
