build(
  {
    input: "form-control", select: "form-select", range: "form-range", check: "form-check-input",
    box: "form-check", switch: "form-check form-switch",
  },
  list => `<div class=dropdown><button id=City class="btn btn-outline-secondary dropdown-toggle" data-bs-toggle=dropdown
    >${list[0]}</button><div class=dropdown-menu>${list.map(each =>
    `<button class=dropdown-item onclick="City.textContent = textContent">${each}</button>`).join("")}</div></div>`,
);
