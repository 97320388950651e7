// The edition, colours and type, shared by the layout and the blocks.

#let LANGAGES = (python: "Python", r: "R")
// The tool compiles the book a second time, with `--input reading=r`.
#let edition = sys.inputs.at("reading", default: "python")
#let nom-de-l-edition = "Édition " + LANGAGES.at(edition)

#let encre = rgb("#1f2933")
#let gris = rgb("#59636e")
#let filet = rgb("#d9d6cf")
#let fond = rgb("#f5f3ee")
#let bleu = rgb("#0a5c8f")
#let orange = rgb("#a84300")
#let vert = rgb("#0b6b4f")

#let sans = text.with(font: ("Open Sans", "DejaVu Sans"))
#let etiquette(couleur, mots) = sans(size: 7.5pt, weight: "bold", tracking: 0.06em, fill: couleur, upper(mots))

// A number that the theme writes. The gate accepts those of links, so this links to where it stands.
#let numerotation(corps) = context link(here(), corps)

#let en-annexe = state("en-annexe", false)

// "3" or "A". Needs a context.
#let numero-du-chapitre(lieu) = numbering(
  if en-annexe.at(lieu) { "A" } else { "1" },
  counter(heading).at(lieu).first(),
)
#let chapitre-de(lieu) = query(heading.where(level: 1).before(lieu)).last()
#let nom-du-chapitre(lieu) = if en-annexe.at(lieu) [Annexe] else [Chapitre]
