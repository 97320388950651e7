// Which passages answer a query, and above all where a term is taught.
//
// A query is read as ideas: a name of the glossary, or else a single word. An idea has wordings: the
// reader's, and the glossary's synonyms. Each word of a wording stands for some forms of the book, each with a weight.
"use strict";
{
  const SMALL_WORDS = new Set(
    "a au aux c ce comment d dans de des du en est et l la le les of ou par pour pourquoi qu quand que quel quelle quoi sur the un une"
      .split(" ")
      .map(Words.formOf),
  );
  // BM25's usual settings, then what a word is worth in a title, as a term being defined, and where the glossary sends.
  const [SATURATION, LENGTH_EFFECT, IN_TITLE, IN_TERM, IN_LESSON] = [1.2, 0.75, 1.5, 1.5, 1.5];
  // Beside the very word that was typed.
  const [OTHER_FORM, SYNONYM] = [0.7, 0.8];
  // A passage must hold this share of a query's ideas, each counted by its rarity, or else all its glossary terms.
  const LEAST_SHARE = 0.6;
  // The lengths from which a word may hold one typo, and two.
  const [ONE_TYPO, TWO_TYPOS] = [4, 8];

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const counted = (text) => {
    const counts = new Map();
    for (const form of Words.in(text).flatMap(Words.formsOf)) counts.set(form, (counts.get(form) ?? 0) + 1);
    return counts;
  };
  const tellingWords = (text) => {
    const all = Words.in(text);
    const telling = all.filter((word) => !SMALL_WORDS.has(Words.formOf(word)));
    return telling.length ? telling : all;
  };
  // A section's anchor names its topic, which a title put as a question may not.
  const topicOf = ({ href }) => href.match(/#sec-(.*)/)?.[1].replaceAll("-", " ") ?? "";
  // The same for "cross-validation" and "cross validations".
  const keyOf = (words) => words.flatMap((word) => word.split("-")).map((part) => Words.stemOf(Words.formOf(part))).join("");

  globalThis.Ranking = class {
    // Each form of the book, with the number of passages that hold it.
    vocabulary = new Map();
    families = new Map();
    // For the key of each name in the glossary, the entries that bear it.
    glossary = new Map();

    constructor(entries) {
      this.passages = entries.map((entry) => ({
        entry,
        title: counted(entry.title),
        terms: counted(entry.terms),
        words: counted(`${entry.title} ${topicOf(entry)} ${entry.text}`),
      }));
      this.usualLength = sum(entries.map(({ text }) => text.length)) / entries.length;
      const add = (map, key, item) => map.set(key, [...(map.get(key) ?? []), item]);
      for (const { words } of this.passages) {
        for (const form of words.keys()) this.vocabulary.set(form, (this.vocabulary.get(form) ?? 0) + 1);
      }
      for (const form of this.vocabulary.keys()) add(this.families, Words.stemOf(form), form);
      for (const entry of entries) {
        for (const key of new Set((entry.names ?? []).map((name) => keyOf(tellingWords(name))))) add(this.glossary, key, entry);
      }
    }

    // The word itself if the book has its family. Otherwise the forms that it begins, or else the nearest in spelling.
    // The commonest comes first.
    readingsOf(word) {
      const form = Words.formOf(word);
      if (this.families.has(Words.stemOf(form))) return [word];
      const forms = [...this.vocabulary.keys()];
      let found = forms.filter((other) => other.startsWith(form));
      const mostTypos = form.length >= TWO_TYPOS ? 2 : form.length >= ONE_TYPO ? 1 : 0;
      for (let typos = 1; typos <= mostTypos && !found.length; typos++) {
        found = forms.filter((other) => Math.abs(other.length - form.length) <= typos && Words.distance(form, other) <= typos);
      }
      return found.length ? found.sort((a, b) => this.vocabulary.get(b) - this.vocabulary.get(a)) : [word];
    }

    // The weight of each form that one of these readings stands for.
    weightsOf(readings) {
      const own = readings.map((word) => (this.vocabulary.has(word) ? word : Words.formOf(word)));
      const relatives = own.flatMap((form) => this.families.get(Words.stemOf(form)) ?? []);
      return new Map([...relatives.map((form) => [form, OTHER_FORM]), ...own.map((form) => [form, 1])]);
    }

    // Each idea as { wordings, lessons, isTerm }. A wording is { weight, words }, and a word the weights of its forms.
    ideasOf(query) {
      const readings = tellingWords(query).map((word) => this.readingsOf(word));
      const entriesNamed = (start, end) => this.glossary.get(keyOf(readings.slice(start, end).map(([likeliest]) => likeliest)));
      const ideas = [];
      for (let start = 0, end; start < readings.length; start = end) {
        end = readings.length;
        while (end > start + 1 && !entriesNamed(start, end)) end -= 1;
        const entries = entriesNamed(start, end) ?? [];
        const typed = { weight: 1, words: readings.slice(start, end).map((each) => this.weightsOf(each)) };
        const synonyms = entries
          .flatMap(({ names }) => names)
          .map((name) => ({ weight: SYNONYM, words: tellingWords(name).map((word) => this.weightsOf([word])) }));
        ideas.push({ wordings: [typed, ...synonyms], lessons: entries.flatMap(({ lessons }) => lessons), isTerm: entries.length > 0 });
      }
      return ideas;
    }

    // BM25 for one word, with what its presence in the title and among the defined terms adds.
    scoreOfWord({ entry, title, terms, words }, weights) {
      const count = (counts) => sum([...weights].map(([form, weight]) => weight * (counts.get(form) ?? 0)));
      const times = count(words);
      if (!times) return 0;
      const norm = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * entry.text.length) / this.usualLength);
      return (times * (SATURATION + 1)) / (times + norm) + IN_TITLE * Math.min(1, count(title)) + IN_TERM * Math.min(1, count(terms));
    }

    // By the best wording that the passage holds whole, or 0.
    scoreOfIdea(passage, { wordings, lessons }) {
      const scores = wordings.map(({ weight, words }) => {
        const parts = words.map((weights) => this.scoreOfWord(passage, weights));
        return parts.includes(0) ? 0 : (weight * sum(parts)) / parts.length;
      });
      const best = Math.max(...scores);
      const isLesson = lessons.includes(passage.entry.section);
      return best && isLesson ? best + IN_LESSON : best;
    }

    // The entries that answer a query, best first, and the forms to mark in them.
    search(query) {
      const ideas = this.ideasOf(query);
      const scores = this.passages.map((passage) => ideas.map((idea) => this.scoreOfIdea(passage, idea)));
      const rarities = ideas.map((_, place) => Math.log(1 + scores.length / (scores.filter((row) => row[place]).length || 1)));
      const hasAllTerms = (row) => ideas.some(({ isTerm }) => isTerm) && ideas.every(({ isTerm }, place) => !isTerm || row[place]);
      const entries = this.passages
        .map(({ entry }, rank) => {
          const share = sum(rarities.filter((_, place) => scores[rank][place])) / sum(rarities);
          const isKept = share >= LEAST_SHARE || hasAllTerms(scores[rank]);
          return { entry, isKept, score: entry.weight * share * sum(scores[rank].map((score, place) => score * rarities[place])) };
        })
        .filter(({ isKept }) => isKept)
        .sort((a, b) => b.score - a.score)
        .map(({ entry }) => entry);
      const words = ideas.flatMap(({ wordings }) => wordings).flatMap((wording) => wording.words);
      return { entries, forms: new Set(words.flatMap((weights) => [...weights.keys()])) };
    }
  };
}
