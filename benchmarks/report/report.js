// Without this script every label is shown, one below another.
document.documentElement.classList.add("scripted");

for (const tabs of document.querySelectorAll(".tabs")) {
  const buttons = [...tabs.querySelectorAll(":scope > .choices > button")];
  const panels = [...tabs.querySelectorAll(":scope > .tab")];
  const choose = (chosen) => buttons.forEach((button, index) => {
    button.setAttribute("aria-pressed", index === chosen);
    panels[index].classList.toggle("closed", index !== chosen);
  });
  buttons.forEach((button, index) => button.addEventListener("click", () => choose(index)));
  choose(Math.max(panels.findIndex((panel) => panel.querySelector("table")), 0));
}

for (const button of document.querySelectorAll("figure > .save")) {
  button.addEventListener("click", () => {
    const svg = new XMLSerializer().serializeToString(button.previousElementSibling);
    const link = document.createElement("a");
    link.href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(svg);
    link.download = button.dataset.file;
    link.click();
  });
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
