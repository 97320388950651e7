// The reader's choices. Loaded before the page is drawn, so that the theme never flashes.
"use strict";

// Strings by name. docs/site.md lists the names.
{
  const PREFIX = "classification.";
  // What the browser refused to store lasts as long as the page.
  const refused = new Map();

  window.preferences = {
    get(name) {
      if (refused.has(name)) return refused.get(name);
      try {
        return localStorage.getItem(PREFIX + name);
      } catch {
        return null;
      }
    },
    // Null removes the name. Returns whether the browser stored the change.
    set(name, value) {
      try {
        if (value === null) localStorage.removeItem(PREFIX + name);
        else localStorage.setItem(PREFIX + name, value);
        refused.delete(name);
        return true;
      } catch {
        refused.set(name, value);
        return false;
      }
    },
    // Whether some value will be lost with the page.
    hasUnstored: () => refused.size > 0,
    // Stores every [name, value], or none of them if the browser refuses one. Returns which happened.
    setAll(entries) {
      const undo = [];
      try {
        for (const [name, value] of entries) {
          const before = localStorage.getItem(PREFIX + name);
          localStorage.setItem(PREFIX + name, value);
          undo.unshift([PREFIX + name, before]);
        }
      } catch {
        for (const [key, before] of undo) {
          if (before === null) localStorage.removeItem(key);
          else localStorage.setItem(key, before);
        }
        return false;
      }
      for (const [name] of entries) refused.delete(name);
      // The browser tells only the other tabs.
      dispatchEvent(new Event("storage"));
      return true;
    },
    // Every name that has a value, sorted.
    names() {
      let keys = [];
      try {
        keys = Object.keys(localStorage);
      } catch {}
      const stored = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
      return [...new Set([...stored, ...refused.keys()])].filter((name) => this.get(name) !== null).sort();
    },
    // Now, when another tab or a loaded file changes a value, and when Back restores this page as it was left.
    follow(apply) {
      apply();
      addEventListener("storage", apply);
      addEventListener("pageshow", ({ persisted }) => persisted && apply());
    },
  };
}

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
