// Where a number comes from: on hover, tap or focus. A paragraph, list or table is one tab stop.
"use strict";
{
  const LABELS = {
    python: "Calculé en Python",
    r: "Calculé en R",
    given: "Donnée de l’énoncé",
    counted: "Compté dans les sources du livre",
  };
  const OPEN_DELAY = 200;
  const CLOSE_DELAY = 300;

  const card = make("div", { id: "origine", hidden: true, role: "dialog", ariaLabel: "Origine du nombre" });
  document.body.append(card);
  let shown;
  let timer;

  const groupOf = (value) => value.closest("table") ?? value.closest("p, ul, ol, dd, figcaption, div");
  // What KaTeX draws is hidden from screen readers, so the formula takes the focus for its values.
  const stopOf = (value) => value.closest(".math") ?? value;
  const groups = new Map();
  for (const value of document.querySelectorAll("main .chiffre")) {
    // There, the keys belong to the control.
    if (value.closest("summary, a")) continue;
    const group = groupOf(value);
    groups.set(group, [...(groups.get(group) ?? []), value]);
  }
  const makeStop = (group, value) => {
    for (const other of group) stopOf(other).tabIndex = -1;
    stopOf(value).tabIndex = 0;
  };
  for (const group of groups.values()) makeStop(group, group[0]);

  // On the digits themselves: Number() would round a long integer.
  const inFrench = (exact) => {
    const [, sign, whole, decimals, power] = exact.match(/^(-?)(\d+)(?:\.(\d+))?(?:e([+-]\d+))?$/) ?? [];
    if (!whole) return exact;
    const grouped = whole.length > 4 ? whole.replace(/\B(?=(\d{3})+$)/g, "\u202f") : whole;
    const fraction = decimals && decimals !== "0" ? `,${decimals}` : "";
    const scale = power ? ` × 10${[...String(+power)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻").join("")}` : "";
    return `${sign && "−"}${grouped}${fraction}${scale}`;
  };

  // "3-5,8" gives [3, 4, 5, 8].
  const linesIn = (ranges) =>
    ranges.split(",").flatMap((range) => {
      const [first, last = first] = range.split("-").map(Number);
      return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
    });

  // arrival.js reads what follows "#vers=".
  const addressOf = (value, place, shownLine) => {
    const root = document.body.dataset.racine;
    const [, page, label, ranges] = shownLine?.match(/^(.*)\.qmd#(.*):([\d,-]+)$/) ?? [];
    if (page) {
      const ranks = linesIn(ranges);
      const several = ranks.length > 1 ? { lignes: ranks } : {};
      const { key, exact = value.textContent, origin } = value.dataset;
      const given = origin === "given" ? { donnee: key.split(" ")[0].split(".").at(-1), valeur: exact } : {};
      const url = new URL(`${root}${page}.html`, location.href);
      const isHere = url.href === document.querySelector("#chapitres [aria-current=page]").href;
      return `${isHere ? "" : url}#${new URLSearchParams({ vers: `code-${label}-${ranks[0]}`, ...several, ...given })}`;
    }
    // The same name as in cours.site.sources.
    const [, file, fileRanges] = place.match(/^_*(.*):([\d,-]+)$/);
    const lines = linesIn(fileRanges);
    const query = lines.length > 1 ? `?lignes=${lines}` : "";
    return `${root}sources/${file.replaceAll("/", "-")}.html${query}#L${lines[0]}`;
  };

  const row = (value, origin, exact, place, shownLine) => {
    const link = make("a", { href: addressOf(value, place, shownLine) }, "Voir le code");
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      // Going to the address that the page already has would add no entry to come back from.
      if (link.href === location.href) history.replaceState(history.state, "", location.pathname + location.search);
      leaveFrom(value);
      hide();
    });
    const parts = [make("p", {}, LABELS[origin]), origin === "counted" ? "" : link];
    return make("div", { className: "ligne" }, ...parts, make("strong", {}, inFrench(exact)));
  };

  const hide = () => {
    clearTimeout(timer);
    shown?.classList.remove("ouvert");
    if (shown) stopOf(shown).removeAttribute("aria-describedby");
    shown = undefined;
    card.hidden = true;
  };

  const place = () => {
    const box = shown.getBoundingClientRect();
    const room = document.documentElement.clientWidth - card.offsetWidth - 8;
    const fitsBelow = box.bottom + card.offsetHeight + 12 < innerHeight;
    card.style.left = `${scrollX + Math.max(8, Math.min(box.left - 12, room))}px`;
    card.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - card.offsetHeight - 6)}px`;
  };

  const show = (value) => {
    hide();
    // The name of a value could give away the answer to a quiz.
    if (value.closest(".reponse:not([open]), .question:not(:has([open]))")) return;
    const { key, exact = value.textContent, origin, source, line, twin, twinSource, twinLine, differs } = value.dataset;
    const rows = [row(value, origin, exact, source, line)];
    if (twin !== undefined) rows.push(row(value, origin === "r" ? "python" : "r", twin, twinSource, twinLine));
    const staysInPython = "whose" in value.dataset && !("r" in value.dataset);
    const isPinned = / (python|r)$/.test(key);
    if (document.documentElement.classList.contains("en-r") && !staysInPython && !isPinned) rows.reverse();
    card.replaceChildren(make("p", { className: "nom" }, key.match(/^\S+( [-+*/] \S+)*/)[0]), ...rows);
    if (twin !== undefined && twin !== exact) {
      const reason = differs ?? "les deux bibliothèques ne font pas exactement le même calcul";
      card.append(make("p", { className: "aide" }, `Pourquoi cet écart\u202f: ${reason}`));
    }
    if (stopOf(value).matches(":focus-visible")) {
      const arrows = groups.get(groupOf(value)).length > 1 ? "Flèches\xa0: nombres voisins. " : "";
      card.append(make("p", { className: "aide" }, `${arrows}Entrée\xa0: liens. Échap\xa0: fermer.`));
    }
    shown = value;
    value.classList.add("ouvert");
    stopOf(value).setAttribute("aria-describedby", card.id);
    card.hidden = false;
    place();
  };

  const later = (action, delay) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
  const valueAt = ({ target, type }) => {
    const onFormula = ["focusin", "keydown"].includes(type) && target.matches?.(".math");
    if (onFormula) return target.contains(shown ?? null) ? shown : target.querySelector(".chiffre");
    return target.closest?.("main .chiffre");
  };
  const hasFocus = () => (shown && stopOf(shown).matches(":focus")) || card.matches(":focus-within");

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const value = valueAt(event);
    if (card.contains(event.target) || (value && value === shown)) clearTimeout(timer);
    else if (value) later(() => show(value), OPEN_DELAY);
    else later(() => hasFocus() || hide(), CLOSE_DELAY);
  });
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => {
      const value = valueAt(event);
      // A picked answer would fold away under the card.
      if (value?.closest("[open] > summary")) event.preventDefault();
      if (value) show(value);
      else if (!card.contains(event.target)) hide();
    });
  }
  addEventListener("popstate", hide);
  document.addEventListener("revenir", ({ target: value }) => {
    const group = groups.get(groupOf(value));
    if (group?.includes(value)) makeStop(group, value);
    (value.closest("summary, a") ?? stopOf(value)).focus({ preventScroll: true });
    show(value);
  });
  addEventListener("resize", () => shown && place());

  const onCardKey = (event) => {
    const links = [...card.querySelectorAll("a")];
    const edge = event.shiftKey ? links[0] : links.at(-1);
    if (event.key !== "Tab" || event.target !== edge) return;
    event.preventDefault();
    stopOf(shown).focus();
  };
  const onValueKey = (event, value) => {
    const group = groups.get(groupOf(value));
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.altKey) {
      const next = group.at((group.indexOf(value) + step) % group.length);
      makeStop(group, next);
      stopOf(next).focus();
      next.scrollIntoView({ block: "nearest", inline: "center" });
      show(next);
    } else if (event.key === "Enter") {
      show(value);
      card.querySelector("a")?.focus();
    } else return;
    event.preventDefault();
  };
  document.addEventListener("keydown", (event) => {
    const value = valueAt(event);
    if (event.key === "Escape") {
      if (card.contains(event.target)) stopOf(shown).focus();
      hide();
    } else if (card.contains(event.target)) onCardKey(event);
    else if (value) onValueKey(event, value);
  });
}
