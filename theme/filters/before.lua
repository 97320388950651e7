-- The course's own blocks, rewritten before Quarto reads them as its own.

local blocks = require("blocks")
local citations = require("citations")
local terms = require("terms")
local typography = require("typography")
local on_site = quarto.doc.is_format("html")

local function natural_widths(tbl)
  tbl.colspecs = tbl.colspecs:map(function(column) return { column[1] } end)
  return tbl
end

function Pandoc(doc)
  if on_site then
    local page = require("page")
    doc.meta = page.with_navigation(doc.meta)
    require("drills").add(doc)
    doc.blocks = doc.blocks:walk({ CodeBlock = page.with_line_anchors, DefinitionList = terms.with_letters })
  end
  local writer = require(on_site and "site" or "pdf")
  if not on_site then doc.blocks = doc.blocks:walk(require("editions").before_quarto) end
  doc.blocks = blocks.rewrite(doc.blocks, writer):walk({
    Cite = citations.apart_from_references,
    Span = function(span) return terms.linked(span, writer) end,
    Table = natural_widths,
  })
  doc.blocks = doc.blocks:walk(typography)
  doc.meta["has-workshop"] = on_site and writer.has_workshop()
  return doc
end
