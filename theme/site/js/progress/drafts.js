// The reader's code, and the earlier versions of it that were set aside rather than lost.
// A draft's name is a workshop's identifier and a language, as in "mesurer-atelier-taux.r".
"use strict";
{
  const MOST_VERSIONS = 20;

  // The list of strings that this JSON holds, or undefined if it holds anything else.
  const parseVersions = (json) => {
    try {
      const versions = JSON.parse(json);
      return Array.isArray(versions) && versions.every((code) => typeof code === "string") ? versions : undefined;
    } catch {
      return undefined;
    }
  };

  window.drafts = {
    parseVersions,
    // Newest first.
    versions: (name) => parseVersions(preferences.get(`versions.${name}`)) ?? [],
    // The JSON to store under `versions.${name}` in order to add these codes, newest first.
    versionsWith(name, codes) {
      const all = [...new Set([...codes, ...this.versions(name)])];
      return JSON.stringify(all.filter((code) => code.trim()).slice(0, MOST_VERSIONS));
    },
    setAside(name, code) {
      preferences.set(`versions.${name}`, this.versionsWith(name, [code]));
    },
  };
}
