// Turns the target page into an order desk that misbehaves as planned. unruly.py is its twin.
(font) => {
  const names = ["Name", "Town", "Amount"];
  let plan = {}, turn = 0, receipts = 1000, orders = [], movedAt = 0, pressedAt = 0, seed = 1, held = {};
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const fault = (name) => (plan.field === name ? plan.fault : null);
  const later = (seconds, work) => {
    const now = turn;
    seconds ? setTimeout(() => now === turn && work(), seconds * 1000) : work();
  };
  onclick = null;
  document.documentElement.style.cssText = `font: 15px "${font}"; caret-animation: auto`;
  document.body.innerHTML = `<style>input, button { font: inherit }</style><main><section>
    ${names.map((n) => `<div class="row"><label for="${n}">${n}</label><input id="${n}" autocomplete="off" spellcheck="false"></div>`).join("")}
    <div class="row"><button id="new">New</button><button id="save">Save</button></div><p id="status">Ready</p></section>
    <section id="orders" style="margin-left: 40px"></section></main>
    <dialog id="question"><p>Discard all orders?</p><button id="yes">Yes</button> <button id="no">No</button></dialog>`;
  const showOrders = (list) => {
    orders = list;
    movedAt = performance.now();
    const box = control("orders");
    while (box.children.length > list.length) box.lastChild.remove();
    while (box.children.length < list.length) {
      const place = box.children.length;
      box.insertAdjacentHTML("beforeend", '<div class="row"><span></span><button>Delete</button></div>');
      box.lastChild.lastChild.onmousedown = (event) => { pressedAt = event.timeStamp; };
      box.lastChild.lastChild.onclick = () => {
        const order = orders[place];
        events.push({ type: "deleted", name: order, since_moved: (pressedAt - movedAt) / 1000 });
        later(plan.delays[2], () => showOrders(orders.filter((each) => each !== order)));
      };
    }
    list.forEach((order, place) => { box.children[place].firstChild.textContent = `Order ${order}`; });
  };
  const shift = () => {
    showOrders(orders.map((order) => [random(), order]).sort().map(([, order]) => order));
    later(0.3 + 1.5 * random(), shift);
  };
  const say = (text) => { control("status").textContent = text; };
  control("new").onclick = () => later(plan.delays[0], () => {
    for (const name of names) held[name] = control(name).value = "";
    if (plan.fault !== "stale") say("Ready");
  });
  control("save").onclick = () => {
    if (plan.fault === "error") return later(plan.delays[1], () => say("Error: 0 records saved"));
    if (plan.fault === "stale") return;
    const values = Object.fromEntries(names.map((name) => [name, control(name).value]));
    events.push({ type: "saved", values, receipt: String(++receipts) });
    later(plan.delays[1], () => say(`Saved. Receipt number: ${receipts}`));
  };
  for (const id of ["yes", "no"]) control(id).onclick = () => events.push({ type: "answered", name: id });
  for (const name of names) {
    const field = control(name);
    field.onfocus = () => fault(name) === "slow" && later(0.15 + random() / 4, () => { field.readOnly = false; });
    field.oninput = (event) => {
      const text = field.value, isKey = event.inputType === "insertText";
      if (fault(name) === "truncate") field.value = text.slice(0, 4);
      if (fault(name) === "filter") field.value = text.replace(/[^\p{L}\d]/gu, "");
      if (fault(name) === "drop" && isKey && random() < 0.12) field.value = text.slice(0, -1);
      if (fault(name) === "capitals") field.value = text.toUpperCase();
      if (fault(name) === "dialog" && text.length === 3) control("question").showModal();
      if (fault(name) === "complete" && isKey) {
        field.value = `${text}ton`;
        field.setSelectionRange(text.length, 999);
      }
    };
  }
  answers.begin = (next) => {
    control("question").close();
    [plan, turn, seed] = [next, turn + 1, next.seed * 7919 + 1];
    for (const name of names) control(name).readOnly = ["read-only", "slow"].includes(fault(name));
    showOrders(plan.orders);
    if (plan.fault === "shift") shift();
    return painted();
  };
}
