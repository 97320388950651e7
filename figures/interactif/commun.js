// What the interactive figures share: elements, French numbers, sliders, charts and mounting.
// A classic script, since browsers refuse modules on a page opened from a file.
"use strict";

window.Interactif ??= (() => {
  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(name.slice(2), value);
      else if (value !== undefined) element.setAttribute(name, value);
    }
    element.append(...children.flat());
    return element;
  }

  /** html("p.note", { id: "a", onclick() {} }, ...children). Classes get the prefix "ix-". */
  const builder = (create) => (selector, attributes = {}, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag);
    for (const name of classes) element.classList.add(`ix-${name}`);
    return fill(element, attributes, children);
  };
  const html = builder((tag) => document.createElement(tag));
  const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

  const formatters = new Map();
  function french(value, style, least, most = least) {
    const key = `${style} ${least} ${most}`;
    if (!formatters.has(key)) {
      const digits = { minimumFractionDigits: least, maximumFractionDigits: most };
      formatters.set(key, new Intl.NumberFormat("fr-FR", { style, currency: "EUR", ...digits }));
    }
    const text = formatters.get(key).format(value).replace(/\s/g, "\u202f");
    return text.replace("-", /[1-9]/.test(text) ? "−" : "");
  }
  const format = {
    auto: (value) => french(value, "decimal", 0, 3),
    dec: (value, digits) => french(value, "decimal", digits),
    pct: (value, digits = 1) => french(value, "percent", digits),
    eur: (value, digits = 0) => french(value, "currency", digits),
    count: (n, noun) => `${format.auto(n)} ${noun}${n > 1 ? "s" : ""}`,
  };

  const sum = (items, of) => items.reduce((total, item, index) => total + of(item, index), 0);
  const range = (length) => Array.from({ length }, (_, index) => index);
  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
  const indexOfBest = (items, score) =>
    items.reduce((best, item, index) => (score(item) > score(items[best]) ? index : best), 0);

  /** Round values from low to high, about `count` of them. */
  function ticks(low, high, count) {
    const rough = (high - low) / count;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
    const first = Math.ceil(low / step - 1e-9);
    return range(Math.floor(high / step + 1e-9) - first + 1).map((i) => (first + i) * step);
  }

  /** An element that holds one result, under a name by which the tests find it. */
  const result = (name, text = "", selector = "span") =>
    html(selector, { "data-result": name }, text);

  function show(root, results) {
    for (const [name, text] of Object.entries(results)) {
      root.querySelector(`[data-result="${name}"]`).textContent = text;
    }
  }

  function table(head, rows, selector = "table") {
    const line = ([title, ...cells]) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, title),
        cells.map((cell) => html("td", {}, cell)),
      );
    const titles = head.map((title) => (title ? html("th", { scope: "col" }, title) : html("td")));
    const parts = [html("thead", {}, html("tr", {}, titles)), html("tbody", {}, rows.map(line))];
    return html(`${selector}.table`, {}, parts);
  }

  const legend = (...entries) =>
    html(
      "p.legend",
      {},
      entries.map(([kind, text]) => html("span", {}, html(`span.key.${kind}`), text)),
    );

  // On Back, a browser would refill an input and tell no script: keep() does it instead.
  const field = (attributes) => html("input", { autocomplete: "off", ...attributes });

  /** A native range, so that keyboards and screen readers need nothing more. */
  function slider({ name, label, text, oninput, unseen = false, value, ...bounds }) {
    const input = field({ type: "range", name, "aria-label": label, ...bounds });
    const shown = result(name, "", "strong");
    const element = unseen
      ? html("span.unseen", {}, input)
      : html("label.slider", {}, html("span", {}, label), shown, input);
    const control = {
      element,
      input,
      get value() {
        return input.valueAsNumber;
      },
      set value(next) {
        input.value = next;
        shown.textContent = text(control.value);
        input.setAttribute("aria-valuetext", shown.textContent);
        input.style.setProperty("--ix-share", (input.value - input.min) / (input.max - input.min));
      },
      /** As if the reader had moved it. */
      move(next) {
        control.value = next;
        oninput(control.value);
      },
    };
    input.addEventListener("input", () => control.move(control.value));
    if (value !== undefined) control.value = value;
    return control;
  }

  /** − and +, for a finger. A keyboard has the slider's arrows. */
  const steppers = (name, label, nudge) =>
    [[-1, "−", "précédent"], [1, "+", "suivant"]].map(([step, sign, word]) =>
      html("button.button.stepper", {
        type: "button",
        tabindex: -1,
        name: `${name}${sign}`,
        "aria-label": `${label} ${word}`,
        onclick: () => nudge(step),
      }, sign)
    );

  const TAP_SLACK = 8;

  /** Calls move(event) along a click, a tap or a drag. A finger that goes up or down scrolls. */
  function onDrag(element, move) {
    let origin = null;
    let dragging = false;
    const travel = (event) =>
      [event.clientX - origin.clientX, event.clientY - origin.clientY].map(Math.abs);
    element.classList.add("ix-draggable");
    // Left alone, the press would take the focus back from the slider that move() gives it to.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      origin = event;
      dragging = event.pointerType !== "touch";
      if (dragging) move(event);
    });
    element.addEventListener("pointermove", (event) => {
      if (!origin) return;
      const [dx, dy] = travel(event);
      dragging ||= dx > Math.max(TAP_SLACK, dy);
      if (dragging) move(event);
    });
    element.addEventListener("pointerup", (event) => {
      if (origin && !dragging && Math.max(...travel(event)) <= TAP_SLACK) move(event);
      origin = null;
    });
    element.addEventListener("pointercancel", () => (origin = null));
  }

  function scale([low, high], [from, to]) {
    const place = (value) => from + ((value - low) / (high - low)) * (to - from);
    place.invert = (pixel) => clamp(low + ((pixel - from) / (to - from)) * (high - low), low, high);
    return place;
  }

  /** Axes and marks in data units, drawn at the element's real size so that text never shrinks. */
  class Chart {
    constructor({ name, label, margin = {}, ondrag }) {
      this.margin = { top: 10, right: 12, bottom: 38, left: 44, ...margin };
      this.svg = svg("svg", { role: "img", "aria-label": label });
      this.element = html("div.chart", { "data-chart": name }, this.svg);
      if (!ondrag) return;
      onDrag(this.element, (event) => {
        const box = this.element.getBoundingClientRect();
        // A slide scales the figure.
        const zoom = box.width / this.element.offsetWidth;
        ondrag(this.x.invert((event.clientX - box.left) / zoom), this.y.invert((event.clientY - box.top) / zoom));
      });
    }

    /** Starts a drawing. Each axis is { domain, ticks, format, title }. */
    axes(x, y) {
      const { clientWidth, clientHeight } = this.element;
      const [left, right] = [this.margin.left, clientWidth - this.margin.right];
      const [top, bottom] = [this.margin.top, clientHeight - this.margin.bottom];
      Object.assign(this, { left, right, top, bottom });
      this.x = scale(x.domain, [left, right]);
      this.y = scale(y.domain, [bottom, top]);
      const label = (axis, value) => (axis.format ?? format.auto)(value);
      this.svg.replaceChildren();
      for (const value of y.ticks ?? ticks(...y.domain, (bottom - top) / 30)) {
        this.add("path.grid", { d: `M${left},${this.y(value)}H${right}` });
        this.add("text.tick.end", { x: left - 6, y: this.y(value) + 4 }, label(y, value));
      }
      this.add("path.axis", { d: `M${left},${bottom}H${right}` });
      for (const value of x.ticks ?? ticks(...x.domain, (right - left) / 38)) {
        this.add("path.axis", { d: `M${this.x(value)},${bottom}v4` });
        this.add("text.tick.middle", { x: this.x(value), y: bottom + 17 }, label(x, value));
      }
      if (x.title) this.add("text.middle", { x: (left + right) / 2, y: bottom + 34 }, x.title);
      const turned = `translate(11,${(top + bottom) / 2}) rotate(-90)`;
      if (y.title) this.add("text.middle", { transform: turned }, y.title);
    }

    add(selector, attributes, ...children) {
      return this.svg.appendChild(svg(selector, attributes, ...children));
    }

    trace(points) {
      return `M${
        points.map(([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`).join("L")
      }`;
    }

    line(kind, points) {
      this.add(`path.${kind}`, { d: this.trace(points) });
    }

    bar(kind, [x0, x1], [y0, y1]) {
      if (y0 === y1) return;
      const [x, y] = [this.x(x0) + 1, this.y(Math.max(y0, y1))];
      const size = { width: this.x(x1) - x - 1, height: Math.abs(this.y(y1) - this.y(y0)) };
      this.add(`rect.${kind}`, { x, y, ...size });
    }

    dot(x, y) {
      this.add("circle.dot", { cx: this.x(x), cy: this.y(y), r: 5.5 });
    }

    label(text, x, y, { dx = 0, dy = 0, kind = "start" } = {}) {
      this.add(`text.label.${kind}`, { x: this.x(x) + dx, y: this.y(y) + dy }, text);
    }

    /** Tints what lies between two values of x. */
    shade(from, to) {
      const size = { width: this.x(to) - this.x(from), height: this.bottom - this.top };
      this.add("rect.shade", { x: this.x(from), y: this.top, ...size });
    }

    /** A vertical line with a grip that shows its value. */
    handle(value, text, kind = "handle") {
      const x = this.x(value);
      const half = 11 + 3.4 * text.length;
      const centre = clamp(x, half + 2, this.element.clientWidth - half - 2);
      this.add(`g.${kind}`, {}, [
        svg("path", { d: `M${x},${this.top - 4}V${this.bottom}` }),
        svg("rect", { x: centre - half, y: this.top - 23, width: 2 * half, height: 20, rx: 10 }),
        svg("text.middle", { x: centre, y: this.top - 9 }, text),
      ]);
    }
  }

  /** Holds each control's value through Back, a reload and other tabs. Returns what saves them. */
  function keep(key, controls, redraw) {
    const written = () =>
      JSON.stringify(Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value])));
    const atFirst = written();
    const save = activity.keep(key, (stored) => {
      try {
        const values = JSON.parse(stored ?? atFirst);
        for (const name in controls) if (name in values) controls[name].value = values[name];
      } catch {
        // What another edition saved may mean nothing here.
      }
      redraw();
    });
    return () => save(written() === atFirst ? null : written());
  }

  /**
   * Puts a figure in the place of its static image. build(root, data, announce) fills root and
   * returns { draw, controls }; if it throws, the image stays. To announce a change saves it.
   */
  function mount(name, label, build) {
    const image = document.querySelector(`#fig-${name} img`);
    const data = JSON.parse(document.getElementById(`donnees-${name}`).textContent);
    const status = html("p.unseen", { role: "status" });
    let pending;
    function announce(text) {
      save();
      clearTimeout(pending);
      pending = setTimeout(() => (status.textContent = text), 350);
    }
    const root = html(`div.figure.${name}`, { role: "group", "aria-label": label });
    const { draw, controls } = build(root, data, announce);
    const save = keep(`figure.${name}`, controls, () => root.clientWidth && draw());
    root.append(status);
    const twin = image.closest("a") ?? image;
    twin.after(root);
    twin.classList.add("ix-twin");
    let width;
    function fit() {
      if (root.clientWidth && root.clientWidth !== width) draw();
      width = root.clientWidth;
    }
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(root);
  }

  return {
    Chart,
    clamp,
    field,
    format,
    html,
    indexOfBest,
    legend,
    mount,
    range,
    result,
    show,
    slider,
    steppers,
    sum,
    table,
  };
})();
