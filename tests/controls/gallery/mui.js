const M = MaterialUI;
render(bind => {
  const line = (...children) => h("div", { className: "line" }, ...children);
  function toggle(kind, label, first) {
    const [checked, set] = bind(label, first);
    return h("div", {}, h(M.FormControlLabel, { label, control: h(kind, { checked, onChange: (_, on) => set(on) }) }));
  }
  function field(label, first, more = {}, ...children) {
    const [value, set] = bind(label, first);
    const onChange = ({ target }) => set(more.type === "number" ? +target.value : target.value);
    return line(h(M.TextField, { label, value, onChange, fullWidth: true, InputLabelProps: { shrink: true }, ...more }, ...children));
  }
  const select = (label, list, first = list[0], more = {}) =>
    field(label, first, { select: true, ...more }, ...list.map(value => h(M.MenuItem, { value }, value)));
  function radios(label, list) {
    const [value, set] = bind(label, list[0]), id = label.replace(" ", "-");
    return h("div", {}, h(M.FormLabel, { id }, label),
      h(M.RadioGroup, { row: true, value, "aria-labelledby": id, onChange: (_, to) => set(to) },
        ...list.map(value => h(M.FormControlLabel, { value, label: value, control: h(M.Radio) }))));
  }
  const [city, setCity] = bind("City", FORM.cities[0]), [volume, setVolume] = bind("Volume", 20);
  return [
    [
      ...each(FORM.boxes, (label, on) => toggle(M.Checkbox, label, on)),
      ...each(FORM.switches, (label, on) => toggle(M.Switch, label, on)),
      ...each(FORM.radios, radios),
      h(M.Typography, { id: "volume", sx: { mt: 2 } }, "Volume"),
      h(M.Slider, { value: volume, valueLabelDisplay: "auto", "aria-labelledby": "volume", onChange: (_, to) => setVolume(to) }),
      field("Name", "Ada"),
      field("Quantity", 1, { type: "number" }),
    ],
    [
      ...each(FORM.dropdowns, (label, list) => select(label, list)),
      line(h(M.Autocomplete, {
        options: FORM.cities, value: city || null, fullWidth: true, onChange: (_, to) => setCity(to ?? ""),
        renderInput: props => h(M.TextField, { ...props, label: "City" }),
      })),
      select("Toppings", FORM.toppings, [], { SelectProps: { multiple: true } }),
      select("Colour", FORM.colours),
      field("Due date", "", { type: "date" }),
      field("Start time", "", { type: "time" }),
    ],
  ];
});
