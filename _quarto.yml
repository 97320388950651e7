project:
  type: book
  output-dir: _book
  execute-dir: project
  # The extension names them too, but Quarto reads it too late for the preview of one chapter.
  pre-render: [chiffres pre-render]
  post-render: [chiffres post-render]
  # Without the leading slash, Quarto would search every folder for them, .git included.
  resources:
    - /theme/site/css/
    - /theme/site/js/

lang: fr
bibliography: references.bib

book:
  title: La classification, sans se tromper
  subtitle: Un cours en Python et en R, du premier modèle au projet réel
  output-file: classification
  search: false
  chapters:
    - index.qmd
    - part: Les bases
      chapters:
        - chapters/apprendre.qmd
        - chapters/preparer.qmd
        - chapters/evaluer.qmd
        - chapters/mesurer.qmd
    - part: Les modèles
      chapters:
        - chapters/logistique-bayes.qmd
        - chapters/voisins.qmd
        - chapters/arbres.qmd
        - chapters/forets.qmd
        - chapters/decider.qmd
        - chapters/regler.qmd
        - chapters/frontieres.qmd
        - chapters/choisir.qmd
    - part: Le projet
      chapters:
        - chapters/premier-essai.qmd
        - chapters/projet.qmd
        - chapters/apres.qmd
        - chapters/exercices.qmd
  appendices:
    - chapters/glossaire.qmd
    - chapters/formulaire.qmd
    - chapters/donnees.qmd
    - chapters/erreurs.qmd
    - chapters/verification.qmd
    - chapters/protocole.qmd
    - chapters/references.qmd
    - chapters/communes.qmd
    - chapters/enseigner.qmd

execute:
  message: false
  fig-width: 6.4
  fig-height: 3.4

# A chunk's code stays in one block, as in the Python tab, and its output follows.
knitr:
  opts_chunk:
    results: hold

chiffres:
  path: [code, .]
  render-aside: typst
  page-by-page: true
  readings: both
  editions: true
  setup:
    python: import cours.style
    r: source("R/theme.R")
  hooks:
    prepare: [cours.datasets:prepare, cours.workshops:prepare, cours.bank.gate:prepare]
    woven: [cours.notebooks:write, cours.site:prepare]
    rendered: cours.site:finish
  optional-data:
    donnees/KaggleV2-May-2016.csv: &where >-
      download the archive from https://www.kaggle.com/datasets/joniarroba/noshowappointments
      and put it in data/, zipped or not
    donnees/decoupages.csv: *where

csl: theme/references.csl
link-citations: true

filters:
  - { at: pre-ast, path: theme/filters/before.lua }
  - { at: post-render, path: theme/filters/after.lua }

crossref:
  fig-prefix: figure
  tbl-prefix: tableau
  eq-prefix: équation
  tbl-title: Tableau
  title-delim: ""

language:
  crossref-ch-prefix: chapitre
  crossref-sec-prefix: section
  crossref-apx-prefix: annexe

format:
  html:
    # No Bootstrap and none of Quarto's scripts: the template brings its own.
    minimal: true
    template: theme/site/page.html
    html-math-method: katex
    section-divs: true
    toc-depth: 2
    number-depth: 2
    code-annotations: false
  typst:
    template: theme/pdf/book.typ
    font-paths: theme/vendor/pdf
    syntax-highlighting: idiomatic
    citeproc: true
    # For the second edition.
    keep-typ: true
