// Saves all that the browser keeps for the reader to a file, and adds such a file to what it keeps.
"use strict";
{
  const BOOK = "classification";
  const FORMAT = 2;
  // More than any browser lets a site store.
  const MOST_BYTES = 20e6;
  const NAME = /^[\p{L}\d_.-]{1,300}$/u;
  const REFUSALS = {
    foreign: "Ce fichier n’est pas une progression de ce livre, ou il est abîmé.",
    newer: "Ce fichier vient d’une édition plus récente du livre. Rechargez la page, puis réessayez.",
    full: "Ce navigateur refuse de garder ce fichier, peut-être faute de place.",
  };

  const dialog = document.getElementById("progression");
  const [picker, status] = ["input", '[role="status"]'].map((part) => dialog.querySelector(part));
  const say = (tone, text) => {
    status.dataset.ton = tone;
    status.textContent = text;
  };

  const save = () => {
    const donnees = Object.fromEntries(preferences.names().map((name) => [name, preferences.get(name)]));
    const text = JSON.stringify({ livre: BOOK, format: FORMAT, donnees }, null, 1);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    const download = `${BOOK}-progression-${new Date().toISOString().slice(0, 10)}.json`;
    make("a", { href, download }).click();
    say("", `Le fichier ${download} est proposé au téléchargement.`);
  };

  const isValid = ([name, value]) =>
    NAME.test(name) && typeof value === "string" && (!name.startsWith("versions.") || drafts.parseVersions(value) !== undefined);

  // A file's { entries }, each a [name, value], or the { refusal } to give.
  const read = async (file) => {
    if (file.size > MOST_BYTES) return { refusal: REFUSALS.foreign };
    let content;
    try {
      content = JSON.parse(await file.text());
    } catch {
      return { refusal: REFUSALS.foreign };
    }
    if (content?.livre !== BOOK) return { refusal: REFUSALS.foreign };
    if (content.format > FORMAT) return { refusal: REFUSALS.newer };
    const isObject = content.donnees instanceof Object && !Array.isArray(content.donnees);
    if (content.format !== FORMAT || !isObject) return { refusal: REFUSALS.foreign };
    const entries = Object.entries(content.donnees);
    return entries.every(isValid) ? { entries } : { refusal: REFUSALS.foreign };
  };

  // What to store so that the file's values win and no code is lost, with the number of codes that it sets aside.
  const merge = (entries) => {
    const changes = new Map();
    const toSetAside = new Map();
    const setAside = (draft, codes) => toSetAside.set(draft, [...(toSetAside.get(draft) ?? []), ...codes]);
    let replaced = 0;
    for (const [name, value] of entries.filter(([name]) => !name.startsWith("versions."))) {
      const draft = name.match(/^atelier\.(.+)/)?.[1];
      const own = preferences.get(name);
      // An empty code stands for the starter.
      if (draft && !value) continue;
      if (draft && own && own !== value) {
        setAside(draft, [own]);
        replaced += 1;
      }
      changes.set(name, value);
    }
    for (const [name, value] of entries.filter(([name]) => name.startsWith("versions."))) {
      setAside(name.replace("versions.", ""), drafts.parseVersions(value));
    }
    for (const [draft, codes] of toSetAside) changes.set(`versions.${draft}`, drafts.versionsWith(draft, codes));
    return { changes: [...changes], replaced };
  };

  const load = async (file) => {
    const refuse = (reason) => say("faux", `${reason} Rien n’a changé.`);
    const { entries, refusal } = await read(file);
    if (refusal) return refuse(refusal);
    const { changes, replaced } = merge(entries);
    if (!preferences.setAll(changes)) return refuse(REFUSALS.full);
    const note = replaced ? " Là où vous aviez un autre code, il est sous l’atelier, dans «\u202fCode mis de côté\u202f»." : "";
    say("juste", `Le fichier est chargé, et s’ajoute à ce que vous aviez fait ici.${note}`);
  };

  document.getElementById("enregistrer").addEventListener("click", save);
  document.getElementById("charger").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await load(picker.files[0]);
    // Picking the same file again must count as a change.
    picker.value = "";
  });
  dialog.addEventListener("close", () => say("", ""));
}
