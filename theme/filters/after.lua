-- What must wait until Quarto has resolved paths, captions and references.

local function scrolling(tbl)
  return pandoc.Div(tbl, { class = "defile" })
end

-- "Figure 3.1" at the start of a caption, which Quarto leaves as plain words.
local function labelled(plain)
  local words = plain.content
  if words[2] and words[2].text == "\u{A0}" and (words[1].text == "Figure" or words[1].text == "Tableau") then
    local _, space = words:find_if(function(word) return word.t == "Space" end)
    if not space then return nil end
    local label = pandoc.Span({ table.unpack(words, 1, space - 1) }, { class = "legende chiffres-numbering" })
    return pandoc.Plain({ label, table.unpack(words, space) })
  end
end

-- On the home page, the book's title is the first heading.
local function under_the_title(header)
  header.level = math.max(header.level, 2)
  return header
end

-- Solutions and quiz keys leave their chapter for the end of the book.
local function gathered(blocks)
  local found = { corriges = pandoc.Blocks({}), reponses = pandoc.Blocks({}) }
  blocks = blocks:walk({
    Div = function(div)
      local list = found[div.attributes.gather]
      if list then
        list:extend(div.content)
        return {}
      end
    end,
  })
  for _, name in ipairs({ "corriges", "reponses" }) do
    if #found[name] > 0 then
      blocks:insert(pandoc.RawBlock("typst", "#ouvrir-" .. name .. "()"))
      blocks:extend(found[name])
    end
  end
  return blocks
end

function Pandoc(doc)
  if quarto.doc.is_format("html") then
    doc.blocks = doc.blocks:walk({
      Table = scrolling,
      Image = require("figures").on_site,
      Plain = labelled,
      Header = under_the_title,
      Math = require("formulas").with_origins,
    })
  else
    doc.blocks = doc.blocks:walk(require("editions").after_quarto):walk({ Inlines = require("pdf").with_spoken_formulas })
    doc.blocks = gathered(doc.blocks)
  end
  return doc
end
