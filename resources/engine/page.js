// Runs in each page of a kit: it changes the page's look and labels, and reports the controls that show.
window.engine = (() => {
  const CONTROLS = "a, button, input, select, textarea, [role=button], .button, .item, th, td, h1, h2, h3, h4, h5, h6";
  const CARDS = ".modal-content, .card, .box, .x_panel, .segment, fieldset";
  const AREAS = {
    dialog: ".modal-content",
    menu: ".dropdown-menu",
    sidebar: "aside, .sidebar, .left_col",
    "navigation bar": "header, .navbar, .top_nav",
    footer: "footer",
    table: "table",
  };
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const textOf = (node) => (node?.innerText ?? "").replace(/\s+/g, " ").trim();
  const textNodes = (node) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode()) if (/\p{L}{2}/u.test(walker.currentNode.data)) found.push(walker.currentNode);
    return found;
  };

  function shows(node) {
    const box = node.getBoundingClientRect();
    if (box.width < 7 || box.height < 7 || box.top < -2 || box.bottom > innerHeight + 2) return false;
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return Boolean(top) && node.contains(top) && node.checkVisibility({ opacityProperty: true });
  }

  function labelOf(input) {
    const group = input.closest(".form-group, .field, .ms-TextField");
    const alone = group && all("input, select, textarea", group).length === 1;
    return input.labels?.[0] ?? (alone ? group.querySelector("label") : null);
  }

  function glyphOf(node) {
    const icon = all("i, span", node).find((each) => /\b(fa|fe|ion|glyphicon|ms-Icon-)-|\bicon\b/.test(each.className));
    if (!icon || !icon.getBoundingClientRect().width) return "";
    const named = icon.className.match(/\b(?:fa|fe|ion|glyphicon|ms-Icon-)-(?!fw|sm|lg|\d|solid)([\w-]+)/);
    return (named ? named[1].replace(/-(o|alt)$/, "") : icon.className.replace(/\bicon\b/, "").trim()).toLowerCase();
  }

  function roleOf(node, face) {
    const types = { checkbox: "checkbox", radio: "radio button", range: "slider", submit: "button", reset: "button" };
    if (node.matches("input")) return types[node.type] ?? "field";
    const tags = { SELECT: "dropdown", TEXTAREA: "text area", TH: "column header", TD: "cell" };
    if (tags[node.tagName]) return tags[node.tagName];
    if (/^H\d/.test(node.tagName)) return "text";
    if (node.closest(".nav-tabs, .tabular")) return "tab";
    if (node.closest(".dropdown-menu")) return "menu item";
    return node.matches("button, .btn, .button") && (face || textOf(node)) ? "button" : textOf(node) ? "link" : "button";
  }

  function describe(node) {
    const [red, green, blue, opacity = 1] = getComputedStyle(node).backgroundColor.match(/[\d.]+/g).map(Number);
    const face = opacity > 0.9 ? [red, green, blue] : null, role = roleOf(node, face);
    const isInput = node.matches("input, select, textarea") && role !== "button";
    const label = isInput ? labelOf(node) : null, glyph = isInput ? "" : glyphOf(node);
    let name = isInput ? textOf(label) : node.matches("input") ? node.value : textOf(node);
    if (glyph && /^\d+\+?$/.test(name)) name = ""; // a count on a badge
    const range = document.createRange();
    range.selectNodeContents(node);
    const boxes = [(role === "text" ? range : node).getBoundingClientRect()];
    if (label && node.matches("[type=checkbox], [type=radio]")) boxes.push(label.getBoundingClientRect());
    const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
    const heading = node.closest(CARDS)?.querySelector("h1, h2, h3, h4, h5, h6, legend, .card-title");
    return {
      role, name, glyph, written: Boolean(name), checked: Boolean(node.checked),
      box: [edge(Math.min, "left"), edge(Math.min, "top"), edge(Math.max, "right"), edge(Math.max, "bottom")],
      hint: node.value ? "" : node.placeholder ?? "",
      face: role === "button" ? face : null,
      group: heading && heading !== node && shows(heading) ? textOf(heading) : "",
      area: Object.keys(AREAS).find((area) => node.closest(AREAS[area])) ?? "",
    };
  }

  return {
    dress(font, dark) {
      const style = document.head.appendChild(document.createElement("style"));
      style.textContent = `* { transition: none !important; animation: none !important; scroll-behavior: auto !important }
        .preloader { display: none !important }
        body, input, button, select, textarea, h1, h2, h3, h4, h5, h6 { font-family: "${font}" !important }
        ${dark ? "html { filter: invert(0.9) hue-rotate(180deg); background: white }" : ""}`;
      addEventListener("click", (event) => event.preventDefault(), true);
    },

    // Texts that were alike stay alike, so that each row keeps its own copy of a button.
    vary(seed, labels, turn) {
      let state = Math.floor(seed * 2147483646) + 1;
      const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
      scrollTo(0, turn && random() * (document.documentElement.scrollHeight - innerHeight));
      const openers = all("[data-toggle=dropdown], [data-toggle=modal], [data-toggle=tab]").filter(shows);
      if (turn && openers.length && random() < 0.5) openers[Math.floor(random() * openers.length)].click();
      const renamed = new Map();
      const rename = (text) => {
        if (!renamed.has(text)) renamed.set(text, (random() < 0.7 && labels.pop()) || text);
        return renamed.get(text);
      };
      for (const node of all("a, button, label, .button, .item, .card-title, .box-title").filter(shows)) {
        const texts = textNodes(node);
        if (texts.length === 1) texts[0].data = ` ${rename(texts[0].data.trim())} `;
      }
      for (const node of all("[placeholder]").filter(shows)) if (random() < 0.4) node.placeholder = rename(node.placeholder);
    },

    controls() {
      const showing = all(CONTROLS).filter(shows);
      const innermost = showing.filter((node) => !showing.some((other) => other !== node && node.contains(other)));
      return innermost.map(describe);
    },
  };
})();
