// Words as the search compares them: their plain form, their stem, and the distance between two spellings.
"use strict";
{
  const WORD = /[\p{L}\d_]+(?:-[\p{L}\d]+)*/gu;
  // The endings by which a French noun, verb and adjective of one family differ, without accents or plural.
  const ENDING = /(?:ation|ateur|atrice|ication|ement|able|ance|ence|ante?|ique|ielle|iel|euse|eur|age|ion|ite|ent|ee|er|ez|e)$/;
  const SHORTEST_STEM = 4;

  globalThis.Words = {
    in: (text) => text.normalize("NFC").match(WORD) ?? [],

    // Without case, accents, hyphens or a final s or x.
    formOf(word) {
      const plain = word.toLowerCase().normalize("NFD").replace(/[\p{M}-]/gu, "").replace("œ", "oe");
      return plain.length > 3 ? plain.replace(/[sx]$/, "") : plain;
    },

    // "k-NN" is found as kNN, and "auto-corrigé" or "roc_auc" by either part.
    formsOf: (word) => [...new Set([word, ...word.split(/[-_]/)].filter(Boolean).map(Words.formOf))],

    // What a form shares with its family: "calibr" for calibrer, calibrée and calibration. An identifier has none.
    stemOf(form) {
      if (/[\d_]/.test(form)) return form;
      // The libraries' "normalize" is the French "normaliser".
      const french = form.replace(/iz(?=e|ation)/, "is");
      const stem = french.slice(0, SHORTEST_STEM) + french.slice(SHORTEST_STEM).replace(ENDING, "");
      // "stratifié" goes with "stratification", and "appelle" with "appel".
      return stem.replace(/(?<=.{4})i$/, "").replace(/(.)\1$/, "$1");
    },

    // The fewest letters to add, remove, replace or swap with their neighbour, to turn one form into the other.
    distance(one, other) {
      const rows = [Array.from({ length: other.length + 1 }, (_, j) => j)];
      for (let i = 1; i <= one.length; i++) {
        rows[i] = [i];
        for (let j = 1; j <= other.length; j++) {
          const replacement = rows[i - 1][j - 1] + (one[i - 1] === other[j - 1] ? 0 : 1);
          const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
          rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, replacement, isSwap ? rows[i - 2][j - 2] + 1 : Infinity);
        }
      }
      return rows[one.length][other.length];
    },

    // Where the words with one of these forms stand in a text, as [start, end].
    placesOf: (forms, text) =>
      [...text.matchAll(WORD)]
        .filter(([word]) => Words.formsOf(word).some((form) => forms.has(form)))
        .map((match) => [match.index, match.index + match[0].length]),

    // The text as strings and <mark> elements, one for each word with one of these forms.
    marked(forms, text) {
      const pieces = [];
      let position = 0;
      for (const [start, end] of Words.placesOf(forms, text)) {
        pieces.push(text.slice(position, start), make("mark", {}, text.slice(start, end)));
        position = end;
      }
      return [...pieces, text.slice(position)];
    },
  };
}
