// Python | R tabs. One choice serves every page, and the numbers of its prose.
"use strict";
{
  const lists = [...document.querySelectorAll('.onglets > [role="tablist"]')];

  const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

  const open = (chosen) => {
    for (const tab of chosen.parentElement.children) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      panelOf(tab).classList.toggle("actif", tab === chosen);
    }
  };

  // The build gives a value an R reading only if its whole sentence has one.
  const inPython = new Map([...document.querySelectorAll(".chiffre[data-r]")].map((value) => [value, value.textContent]));

  let language;
  const choose = (name) => {
    language = name;
    document.documentElement.classList.toggle("en-r", name === "R");
    for (const [value, text] of inPython) value.textContent = name === "R" ? value.dataset.r : text;
    for (const list of lists) {
      const named = [...list.children].find((tab) => tab.textContent === name);
      open(named ?? list.querySelector('[aria-selected="true"]'));
    }
  };

  const pick = (tab) => {
    const before = tab.getBoundingClientRect().top;
    choose(tab.textContent);
    preferences.set("langage", tab.textContent);
    // The panels above have changed height too.
    scrollBy(0, tab.getBoundingClientRect().top - before);
    tab.focus({ preventScroll: true });
  };

  for (const list of lists) {
    const tabs = [...list.children];
    tabs.forEach((tab, place) => {
      // A glance at the other language's code leaves the reader's choice as it is.
      panelOf(tab).addEventListener("montrer", () => open(tab));
      tab.addEventListener("click", () => pick(tab));
      tab.addEventListener("keydown", (event) => {
        const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
        if (to === undefined || event.altKey) return;
        event.preventDefault();
        pick(tabs.at(to % tabs.length));
      });
    });
  }
  preferences.follow(() => {
    if (preferences.get("langage") !== language) choose(preferences.get("langage"));
  });
}
