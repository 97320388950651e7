-- The section of drills, before a chapter's take-aways. drills.js puts a draw in each.

local plan = require("plan")
local progress = require("progress")
local M = {}

local INTRODUCTION = [[
Chaque gamme est un calcul à faire à la main, sur des données fictives tirées au sort.
Écrivez vos réponses avec une virgule ou un point, et n'arrondissez qu'à la fin.
Une gamme est réussie quand toutes ses réponses sont justes avant l'ouverture du corrigé ; sinon, prenez un autre tirage.
]]

local function read(markdown)
  return pandoc.read(markdown, "markdown").blocks
end

local function drill(entry, rank)
  local label = pandoc.Span(("Gamme %s.%d"):format(plan.page.number, rank), { class = "etiquette chiffres-numbering" })
  local title = pandoc.Span(pandoc.utils.blocks_to_inlines(read(entry.title)), { class = "titre" })
  local heading = pandoc.Div(pandoc.Plain({ label, pandoc.Space(), title }), { class = "entete" })
  local id = "gamme-" .. entry.name
  return progress.step(pandoc.Div(heading, pandoc.Attr(id, { "gamme" })), "Gammes", "Réussie", "reussi." .. id .. ".")
end

-- Adds the section, and names the file of its draws for the template, if the chapter has drills.
function M.add(doc)
  local stem = pandoc.path.split_extension(pandoc.path.filename(plan.page.source))
  local entries = plan.read_json(".chiffres/gammes/" .. stem .. ".json")
  local closing, place = doc.blocks:find_if(function(block)
    return block.t == "Header" and block.identifier:match("%-retenir$")
  end)
  if not entries or not closing then return end
  local id = closing.identifier:gsub("retenir$", "gammes")
  local section = pandoc.Blocks({ pandoc.Header(2, "S’entraîner", pandoc.Attr(id, { "unnumbered" })) }) .. read(INTRODUCTION)
  section:insert(pandoc.RawBlock("html", "<noscript><p>Les gammes ont besoin de JavaScript.</p></noscript>"))
  for offset, block in ipairs(section .. pandoc.List(entries):map(drill)) do
    doc.blocks:insert(place + offset - 1, block)
  end
  doc.meta.drills = "gammes/" .. stem .. ".js"
end

return M
