// One tab for each titled section of the user's form.
addEventListener("DOMContentLoaded", () => {
  const panels = [...document.querySelectorAll("#user_form fieldset.module:has(> h2)")];
  if (!panels.length) return;
  const bar = document.createElement("div");
  bar.setAttribute("role", "tablist");
  const open = (chosen) =>
    panels.forEach((panel, index) => {
      panel.style.display = panel === chosen ? "" : "none";
      bar.children[index].setAttribute("aria-selected", panel === chosen);
    });
  for (const panel of panels) {
    const tab = bar.appendChild(document.createElement("button"));
    Object.assign(tab, { type: "button", className: "button", textContent: panel.querySelector("h2").textContent });
    tab.setAttribute("role", "tab");
    tab.style.cssText = "margin: 0 4px 8px 0; padding: 8px 14px";
    tab.addEventListener("click", () => open(panel));
  }
  panels[0].before(bar);
  open(panels.find((panel) => panel.querySelector(".errorlist")) ?? panels[0]);
});
