// The gallery in plain HTML or, given its classes, in Bootstrap.
function build(classes = {}, dropdown = null) {
  const readers = {}, [left, right] = document.querySelectorAll("main > div");
  const id = label => label.replaceAll(" ", "-"), style = kind => `class="${classes[kind] ?? ""}"`;
  const options = list => list.map(each => `<option>${each}`).join("");
  function add(column, label, markup, read) {
    column.insertAdjacentHTML("beforeend", `<div class=line>${markup}</div>`);
    const line = column.lastElementChild;
    readers[label] = () => read(line.querySelector("input, select, button"), line);
  }
  const field = (column, label, markup, read = control => control.value) =>
    add(column, label, `<label class=caption for=${id(label)}>${label}</label>${markup}`, read);
  const input = (label, rest) => `<input id=${id(label)} ${style("input")} ${rest}>`;

  for (const [label, on] of Object.entries({ ...FORM.boxes, ...FORM.switches })) {
    const box = `<input type=checkbox ${style("check")} ${on ? "checked" : ""}>`;
    add(left, label, `<label ${style(label in FORM.boxes ? "box" : "switch")}>${box} ${label}</label>`, c => c.checked);
  }
  for (const [label, list] of Object.entries(FORM.radios)) {
    const radios = list.map((each, at) =>
      `<label><input type=radio ${style("check")} name=${id(label)} value=${each} ${at ? "" : "checked"}> ${each}</label>`);
    field(left, label, radios.join(""), (_, line) => line.querySelector(":checked").value);
  }
  for (const [label, list] of Object.entries(FORM.dropdowns))
    field(left, label, `<select id=${id(label)} ${style("select")}>${options(list)}</select>`);
  if (dropdown) field(left, "City", dropdown(FORM.cities), button => button.textContent);
  else field(left, "City", `${input("City", "list=cities")}<datalist id=cities>${options(FORM.cities)}</datalist>`);
  field(left, "Name", input("Name", "value=Ada"));
  field(left, "Quantity", input("Quantity", "type=number min=0 max=50 value=1"), c => +c.value);
  const slider = `<input id=Volume type=range ${style("range")} value=20 oninput="nextSibling.value = value">`;
  field(right, "Volume", `${slider}<output>20</output>`, c => +c.value);
  field(right, "Due date", input("Due date", "type=date"));
  field(right, "Start time", input("Start time", "type=time"));
  field(right, "Toppings", `<select id=Toppings multiple ${style("select")}>${options(FORM.toppings)}</select>`,
    c => [...c.selectedOptions].map(each => each.value).sort());
  field(right, "Colour", `<select id=Colour size=8 ${style("select")}>${options(FORM.colours)}</select>`);
  document.getElementById("Colour").selectedIndex = 0;
  window.answers = { values: () => Object.fromEntries(Object.entries(readers).map(([label, read]) => [label, read()])) };
}
