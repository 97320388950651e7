// The reader's choices. Loaded before the page is drawn, so that the theme never flashes.
"use strict";

// A browser may refuse storage: the choice then lasts as long as the page.
window.preferences = {
  get(name) {
    try {
      return localStorage.getItem(`classification.${name}`);
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(`classification.${name}`);
      else localStorage.setItem(`classification.${name}`, value);
    } catch {}
  },
  // Now, when another tab changes a choice, and when Back restores this page as it was left.
  follow(apply) {
    apply();
    addEventListener("storage", apply);
    addEventListener("pageshow", ({ persisted }) => persisted && apply());
  },
};

// What the reader has done on this page, and restart.js can forget. Null is the state of a first visit.
window.activity = Object.assign(new EventTarget(), {
  readers: new Map(),
  // Calls apply(value) when it changes from outside. Returns what saves it.
  keep(name, apply) {
    let known = null;
    const read = () => {
      if (preferences.get(name) === known) return;
      apply((known = preferences.get(name)));
      this.dispatchEvent(new Event("change"));
    };
    this.readers.set(name, read);
    preferences.follow(read);
    return (value) => {
      preferences.set(name, value);
      known = preferences.get(name);
      this.dispatchEvent(new Event("change"));
    };
  },
  saved() {
    return [...this.readers.keys()].map((name) => [name, preferences.get(name)]).filter(([, value]) => value !== null);
  },
  replace(name, value) {
    preferences.set(name, value);
    this.readers.get(name)();
  },
});

window.theme = {
  isDark: () => document.documentElement.classList.contains("quarto-dark"),
  setDark(dark) {
    document.documentElement.classList.toggle("quarto-dark", dark);
    document.documentElement.classList.toggle("quarto-light", !dark);
  },
};

{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => theme.setDark(preferences.get("theme") ? preferences.get("theme") === "dark" : system.matches);
  document.documentElement.classList.add("js");
  preferences.follow(apply);
  system.addEventListener("change", apply);
}
