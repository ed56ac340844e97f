// What the galleries in React share. `columns(bind)` gives the controls; `bind(label, first)` keeps one's value.
const h = React.createElement;
function render(columns) {
  const values = {};
  function Form() {
    const [, redraw] = React.useReducer(count => count + 1, 0);
    const bind = (label, first) => [values[label] ??= first, value => { values[label] = value; redraw(); }];
    React.useEffect(() => { window.answers = { values: () => ({ ...values, Toppings: [...values.Toppings].sort() }) }; });
    return columns(bind).map((column, key) => h("div", { key }, ...column));
  }
  ReactDOM.createRoot(document.querySelector("main")).render(h(Form));
}
const each = (things, make) => Object.entries(things).map(([label, value]) => make(label, value));
