-- The course's blocks as HTML.

local plan = require("plan")
local progress = require("progress")
local M = {}
local exercises, workshops, tabsets = 0, 0, 0

local function html(pattern, ...)
  return pandoc.RawBlock("html", pattern:format(...))
end

local function div(class, content, id)
  return pandoc.Div(content, pandoc.Attr(id or "", { class }))
end

local function span(class, content)
  return pandoc.Span(content, { class = class })
end

-- The class tells the gate that the theme wrote this number.
local function numbered(words)
  return pandoc.Inlines({ span("chiffres-numbering", words) })
end

local function heading(label, title, aside)
  local parts = pandoc.Inlines({ span("etiquette chiffres-numbering", label), pandoc.Space() })
  if #title > 0 then parts:extend({ span("titre", title), pandoc.Space() }) end
  if aside then parts:insert(aside) end
  return div("entete", pandoc.Plain(parts))
end

-- A fold with a mark is stored under that name, and stays marked once it has been opened.
local function folded(class, summary, content, mark)
  local marked = mark and (' data-marque="%s"'):format(mark) or ""
  local opening = pandoc.RawInline("html", ('<details class="%s"%s><summary>'):format(class, marked))
  local line = pandoc.Inlines({ opening }) .. pandoc.Inlines(summary) .. { pandoc.RawInline("html", "</summary>") }
  return pandoc.Blocks({ pandoc.Plain(line), div("contenu", content), html("</details>") })
end

local function links(files)
  return pandoc.BulletList(pandoc.List(files):map(function(file)
    if file.href:match("^https?:") then return pandoc.Plain(pandoc.Link(file.label, file.href)) end
    local href = quarto.project.offset .. "/" .. file.href
    return pandoc.Plain(pandoc.Link(file.label, href, "", { download = "" }))
  end))
end

local function downloads()
  local stem = pandoc.path.split_extension(pandoc.path.filename(plan.page.source))
  local index = plan.read_json("telechargements/" .. stem .. ".json")
  if not index then return {} end
  local content = pandoc.Blocks({})
  for _, row in ipairs({ { "Tout", index.archive }, { "Code", index.code }, { "Données", index.data } }) do
    if #(row[2] or {}) > 0 then
      content:insert(div("fichiers", { pandoc.Plain(span("sorte", row[1])), links(row[2]) }))
    end
  end
  content:extend(pandoc.read(index.note or "", "markdown").blocks)
  return folded("emporter", pandoc.Inlines("Emporter le code"), content)
end

function M.goals(content)
  local duration = span("duree chiffres-numbering", plan.page.duration)
  return { div("objectifs", { heading("Objectifs", {}, duration) } .. content) } .. pandoc.Blocks(downloads())
end

function M.box(kind, label, title, content, id)
  return div(kind, { heading(label, title) } .. content, id)
end

local function in_chapter(rank)
  return (plan.page.number ~= "" and plan.page.number .. "." or "") .. rank
end

local function stated(label, exercise)
  local level = span("niveau niveau-" .. exercise.rank, exercise.level)
  return pandoc.Blocks({ heading(label, exercise.title, level) }) .. exercise.statement
end

function M.exercise(exercise)
  exercises = exercises + 1
  local number = in_chapter(exercises)
  local content = stated("Exercice " .. number, exercise)
  if exercise.solution then
    content:extend(folded("corrige", numbered("Corrigé de l’exercice " .. number), exercise.solution))
  end
  return div("exercice", content, exercise.id)
end

function M.workshop(workshop)
  workshops = workshops + 1
  local number = in_chapter(workshops)
  local content = stated("Atelier " .. number, workshop)
  content:insert(div("depart", M.tabs(workshop.starters)))
  for rank, hint in ipairs(workshop.hints) do
    content:extend(folded("indice", numbered(("Indice %d sur %d"):format(rank, #workshop.hints)), hint))
  end
  content:extend(folded("corrige-atelier", numbered("Corrigé de l’atelier " .. number), workshop.solution))
  local data = pandoc.json.encode(workshop.data):gsub("<", "\\u003c")
  content:insert(html('<script type="application/json">%s</script>', data))
  return progress.step(div("atelier", content, workshop.id), "Ateliers", "Réussi", "reussi." .. workshop.id .. ".")
end

function M.has_workshop()
  return workshops > 0
end

function M.quiz(questions)
  return div("quiz", questions:map(function(question, number)
    local content = pandoc.Blocks({ heading("Question " .. number, {}) }) .. question.statement
    local prefix = progress.question_prefix(pandoc.path.filename(plan.page.href), question)
    for _, answer in ipairs(question.answers) do
      local summary = { span("lettre", answer.letter), pandoc.Space(), span("choix", answer.words) }
      local verdict = div("verdict", pandoc.Plain(answer.right and "Bonne réponse" or "Mauvaise réponse"))
      local class = answer.right and "reponse juste" or "reponse fausse"
      content:extend(folded(class, summary, { verdict } .. answer.explanation, progress.answer_name(prefix, answer)))
    end
    return progress.step(div("question", content), "Questions", "Déjà répondu", prefix)
  end))
end

function M.tabs(tabs)
  tabsets = tabsets + 1
  local buttons, panels = pandoc.List(), pandoc.Blocks({})
  for place, tab in ipairs(tabs) do
    local id, name = ("onglet-%d-%d"):format(tabsets, place), tab.name:gsub("&", "&amp;"):gsub("<", "&lt;")
    buttons:insert(('<button type="button" role="tab" id="%s" aria-controls="%s-contenu" aria-selected="%s">%s</button>')
      :format(id, id, place == 1, name))
    -- As a list: Lua gives the keys of a table in another order at each render.
    local attributes = { { "role", "tabpanel" }, { "aria-labelledby", id }, { "data-nom", tab.name } }
    local classes = { "onglet", place == 1 and "actif" or nil }
    panels:insert(pandoc.Div(tab.content, pandoc.Attr(id .. "-contenu", classes, attributes)))
  end
  local list = html('<div role="tablist" aria-label="Langage">%s</div>', table.concat(buttons))
  return div("onglets", { list } .. panels)
end

function M.term(id, words)
  return pandoc.Link(words, quarto.project.offset .. "/chapters/glossaire.html#" .. id, "", { class = "terme" })
end

return M
