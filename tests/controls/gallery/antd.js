const A = antd;
render(bind => {
  function item(label, kind, first, props) {
    const id = label.replace(" ", "-");
    return h(A.Form.Item, { label, htmlFor: id, labelCol: { span: 6 } }, h(kind, { id, ...props(...bind(label, first)) }));
  }
  const held = more => (value, onChange) => ({ value, onChange, ...more });
  const typed = more => (value, set) => ({ value, onChange: event => set(event.target.value), ...more });
  const select = (label, list, more = {}, first = list[0]) =>
    item(label, A.Select, first, held({ options: list.map(value => ({ value })), ...more }));
  function box(label, first) {
    const [checked, set] = bind(label, first);
    return h(A.Form.Item, {}, h(A.Checkbox, { checked, onChange: event => set(event.target.checked) }, label));
  }
  return [
    [
      ...each(FORM.boxes, box),
      ...each(FORM.switches, (label, on) => item(label, A.Switch, on, held())),
      ...each(FORM.radios, (label, options) => item(label, A.Radio.Group, options[0], typed({ options }))),
      item("Volume", A.Slider, 20, held({ ariaLabelForHandle: "Volume" })),
      item("Name", A.Input, "Ada", typed()),
      item("Quantity", A.InputNumber, 1, held({ min: 0, max: 50 })),
    ],
    [
      ...each(FORM.dropdowns, (label, list) => select(label, list)),
      select("City", FORM.cities, { showSearch: true }),
      select("Toppings", FORM.toppings, { mode: "multiple" }, []),
      select("Colour", FORM.colours),
      item("Due date", A.DatePicker, "", (_, set) => ({ onChange: (_, text) => set(text) })),
      item("Start time", A.TimePicker, "", (_, set) => ({ format: "HH:mm", onChange: (_, text) => set(text) })),
    ],
  ];
});
